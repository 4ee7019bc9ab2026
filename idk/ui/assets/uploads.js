// A file travels beside the line, in Streamlit's uploader. This script watches it go, and says when one is left behind.
const ARRIVAL_MS = 1000; // the server has a file so soon after it was last seen on its way

function createUploads(line) {
  let [seenAt, travelling] = [-Infinity, false]; // as last seen, since Streamlit clears the page before we hear of Back

  for (const type of ["change", "drop"]) {
    const chosen = ({ target, dataTransfer }) => {
      if (!target.closest?.(".stFileUploader")) return;
      seenAt = performance.now();
      if (dataTransfer?.files.length > 1) line.post("unsent", "several");
    };
    addEventListener(type, chosen, true);
  }
  addEventListener("beforeunload", (event) => travelling && event.preventDefault());
  addEventListener("popstate", (event) => event.isTrusted && travelling && line.post("unsent", "left"));

  return {
    busy() {
      travelling = !!document.querySelector("[data-testid=stFileChipIconSpinner]");
      if (travelling) seenAt = performance.now();
      return performance.now() - seenAt < ARRIVAL_MS;
    },
  };
}

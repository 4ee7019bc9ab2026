// The last element of every run.

// Streamlit adds a history entry for each change of the query, and writes the next page's query into this page's entry.
// Back should leave a page or a step, so its writes only replace, and the end of a run adds the one entry that is due.
function takeOverHistory() {
  const push = history.pushState.bind(history);
  const place = (url) => [url.pathname, url.searchParams.get("lesson"), url.searchParams.get("step")].join();
  let settled = new URL(location);
  history.pushState = history.replaceState.bind(history);
  addEventListener("popstate", () => (settled = new URL(location)));
  return () => {
    const now = new URL(location);
    if (place(now) !== place(settled)) {
      history.replaceState({}, "", settled);
      push({}, "", now);
    }
    settled = now;
  };
}

export default function ({ data }) {
  (window.idkSettle ??= takeOverHistory())();
  document.body.dataset.run = data.run;
  window.onbeforeunload = data.unsaved ? (event) => event.preventDefault() : null;
  const line = window.idkLine;
  if (!line) return;
  requestAnimationFrame(() => {
    line.heard = Math.max(line.heard, data.heard);
    line.flush();
  });
}

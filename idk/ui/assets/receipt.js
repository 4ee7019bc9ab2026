// The last element of every run.

// Streamlit adds a history entry for each change of the query. Back should leave a page or a step, not a drag.
function keepHistoryShort() {
  const push = history.pushState.bind(history);
  const place = (url) => [url.pathname, url.searchParams.get("lesson"), url.searchParams.get("step")].join();
  history.pushState = (state, title, url) =>
    place(new URL(url, location)) === place(new URL(location))
      ? history.replaceState(state, title, url)
      : push(state, title, url);
}

export default function ({ data }) {
  if (!document.body.dataset.run) keepHistoryShort();
  document.body.dataset.run = data.run;
  window.onbeforeunload = data.unsaved ? (event) => event.preventDefault() : null;
  const line = window.idkLine;
  if (!line) return;
  // A first run means that the server has forgotten this visitor, and any move in flight.
  const heard = data.run === 1 ? line.sent : data.heard;
  requestAnimationFrame(() => {
    line.heard = heard;
    line.flush();
  });
}

// Going from page to page. A link waits until the input before it has arrived, and is followed again if it is lost.
const MOST_TRIES = 5;

function createPlaces(line) {
  const places = { wanted: null, going: null };
  const place = (url) => [url.pathname, url.searchParams.get("lesson"), url.searchParams.get("step")].join();
  const push = history.pushState.bind(history);
  let [settled, tries] = [new URL(location), 0];

  // Streamlit adds a history entry for each change of the query. Back should leave a page or a step, so its
  // writes only replace, and the end of a run adds the one entry that is due.
  history.pushState = history.replaceState.bind(history);
  places.settle = () => {
    const now = new URL(location);
    if (places.going) return;
    if (place(now) !== place(settled)) {
      history.replaceState({}, "", settled);
      push({}, "", now);
    }
    settled = now;
  };

  // Streamlit opens whatever the address says when it hears of a step through the history.
  places.go = () => {
    if (places.wanted) [places.going, places.wanted, tries] = [places.wanted, null, 0];
    if (++tries > MOST_TRIES) return void (places.going = null);
    history.replaceState({}, "", places.going);
    dispatchEvent(new PopStateEvent("popstate"));
  };

  places.hear = ({ page, step }) => {
    if (!places.going) return;
    const { pathname, searchParams } = places.going;
    const sameStep = ["lesson", "step"].every((name) => !searchParams.has(name) || searchParams.get(name) === step[name]);
    if ((pathname.slice(ROOT.pathname.length) || "start") === page && sameStep) places.going = null;
  };

  addEventListener("popstate", (event) => {
    if (!event.isTrusted) return;
    [settled, places.going, places.wanted, tries] = [new URL(location), new URL(location), null, 0];
    line.since = performance.now();
  });
  const follow = (event) => {
    const word = event.target.closest?.('a[href="#meaning"]'); // it shows its meaning in place, while it has the focus
    if (word) {
      event.preventDefault();
      return word.focus();
    }
    const link = event.target.closest?.("a[data-testid=stPageLink-NavLink], .idk-navigation a");
    if (!link) return;
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    places.wanted = new URL(link.getAttribute("href") ?? "", ROOT);
    line.hurry();
  };
  addEventListener("click", follow, true);
  return places;
}

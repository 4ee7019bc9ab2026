// The one line to the server. Events are numbered, and each message carries all that the server has not confirmed,
// so every event arrives once and in order. This script follows store.js, notices.js, desk.js, places.js and uploads.js.
const PATIENCE_MS = 1000; // an idle server that has not answered by then never got the message
const LONG_RUN_MS = 600; // a click waits so long for the run before it
const HEAVY_RUN_MS = 2000; // and a drag so long, before its newer move cancels that run
const PAUSE_MS = 1000; // typing is sent after such a pause
const PASSING = ["need", "saved", "download", "forget", "unsent"]; // these mean nothing to a later session

function createLine() {
  // `sent`, `taken` and `drawn` number the last event that went out, that the server handled, and that a page shows.
  // `desks` counts the times that the desk was taken from the store.
  const line = { queue: [], last: 0, sent: 0, taken: 0, drawn: 0, greeted: 0, desks: 0, trusted: false, since: 0 };
  const [desk, places, uploads] = [createDesk(line), createPlaces(line), createUploads(line)];
  const [latest, past] = [new Map(), new Set()];
  let [session, count, hello, opened, sentAt, postedAt, hurried, cut] = [null, -1, null, false, 0, 0, false, false];

  // With `replaces`, the event takes the place of one for the same target that waits just before it, as in a drag.
  // A `lazy` one is stored at once, but sent only after a pause, or with the next that is not.
  line.post = (target, payload = null, { replaces = false, lazy = false } = {}) => {
    const before = line.queue.at(-1);
    if (replaces && before?.replaces && before.target === target && before.number > line.sent) line.queue.pop();
    enqueue({ target, payload, replaces, lazy, passing: PASSING.includes(target) });
    postedAt = performance.now();
    pump();
    desk.changed = true;
    if (opened) desk.save();
  };

  // The last event of a target, if it is later than the event `heard`.
  line.ahead = (target, heard) => (latest.get(target)?.number > heard ? latest.get(target) : null);

  line.hurry = () => {
    hurried = line.last > line.sent;
    pump();
  };

  line.idle = () => line.trusted && line.drawn >= line.last && !places.wanted && !places.going && !uploads.busy();
  line.offerFreshStart = () => void desk.offerFreshStart();

  // Send the desk to a session that lacks it. The events that it does not include come after it.
  line.greet = (resumed, events) => {
    hello = { session, resumed, number: (line.greeted = ++line.last), parts: desk.parts };
    [line.trusted, line.queue, line.sent] = [false, [], 0];
    if (!resumed) latest.clear();
    line.desks += !resumed;
    events.forEach(enqueue);
    pump();
  };

  function enqueue(event) {
    line.queue.push(Object.assign(event, { number: ++line.last }));
    latest.set(event.target, event);
  }

  function send(name, message, number) {
    [line.sent, hurried, cut] = [number, false, false];
    line.since = sentAt = performance.now();
    idkSend[name](name, message);
  }

  function sendEvents() {
    const events = line.queue.filter(({ number }) => number > line.taken);
    send("batch", { session, events: events.map(({ number, target, payload }) => [number, target, payload]) }, line.last);
  }

  function pump() {
    const { testScriptState, testConnectionState } = document.querySelector(".stApp").dataset;
    const [now, running, uploading] = [performance.now(), testScriptState !== "notRunning", uploads.busy()];
    document.body.classList.toggle("idk-pending", line.drawn < line.last);
    if (testConnectionState !== "CONNECTED") return void (cut = true);
    if (running) line.since = now;
    if (!session || desk.elsewhere || desk.opening) return;
    const lost = cut || now - line.since > PATIENCE_MS;
    if (hello) {
      const travel = Object.values(hello.parts).reduce((size, text) => size + (text?.length ?? 0), 0) / 200;
      if (line.sent < hello.number || cut || now - line.since > PATIENCE_MS + travel) send("hello", hello, hello.number);
    } else if (places.going || (places.wanted && line.taken >= line.last && !uploading)) {
      if (!lost && places.going) return;
      [line.since, cut] = [now, false];
      places.go();
    } else {
      const flying = line.sent > line.drawn;
      const due = ({ number, replaces, lazy }) =>
        number > line.sent &&
        (lazy ? !flying && !running && now - postedAt > PAUSE_MS : !flying || now - sentAt > (replaces ? HEAVY_RUN_MS : LONG_RUN_MS));
      const urgent = line.last > line.sent && (hurried || places.wanted);
      if (cut || (flying && lost) || urgent || line.queue.some(due)) sendEvents();
    }
  }

  function hear(news) {
    if (past.has(news.session)) return;
    if (news.session !== session) {
      const resumed = session !== null;
      past.add(session);
      [session, count, line.taken, line.drawn] = [news.session, -1, 0, 0];
      if (news.waiting || resumed || line.queue.length || Object.keys(desk.parts).length) line.greet(resumed, line.queue);
    }
    if (news.waiting || news.greeted !== line.greeted || news.count <= count || desk.elsewhere) return;
    [count, hello, line.trusted, line.taken] = [news.count, null, true, news.heard];
    places.hear(news);
    const [missing, waiting] = [desk.take(news), line.queue.length];
    if (!missing.length) line.queue = line.queue.filter(({ number }) => number > news.heard);
    else if (!line.ahead("need", news.heard)) line.post("need", missing);
    if (desk.changed || line.queue.length < waiting) desk.save();
    if (!news.run) return pump();
    places.settle();
    // The run's other elements draw first, so that the next move does not hold them up.
    setTimeout(() => {
      if (news.session === session) line.drawn = Math.max(line.drawn, news.heard);
      document.body.dataset.run = +(document.body.dataset.run ?? 0) + 1;
      pump();
    });
  }

  // A run's last element may load before its first, which alone can send. Until then the news waits.
  const inOrder = (a, b) => (a.session === b.session ? a.count - b.count : 0);
  line.read = () => opened && window.idkSend && (window.idkNews ?? []).splice(0).sort(inOrder).forEach(hear);

  // Streamlit's own controls do not wait in the line, so what came before them must go first.
  for (const type of ["pointerdown", "focusin"]) {
    addEventListener(type, ({ target }) => target.closest?.(".stBidiComponent") || line.hurry(), true);
  }
  desk.open().then((events) => {
    [...events, ...line.queue.splice(0)].forEach(enqueue);
    opened = true;
    line.read();
    setInterval(() => desk.checkIdle() || pump(), 100);
  });
  return line;
}

export default function () {
  window.idkLine ??= createLine();
}

// A range input. All sliders share one line to the server, on which one move at a time is in flight.
const line = (window.idkLine ??= { sent: 0, heard: 0, waiting: new Set(), sliders: new Set() });
const PATIENCE_MS = 2000;

// A move that is unanswered while the server is idle was lost with its connection, so it goes again.
line.watch ??= setInterval(() => {
  const { testScriptState, testConnectionState } = document.querySelector(".stApp").dataset;
  if (testScriptState !== "notRunning" || testConnectionState !== "CONNECTED") line.since = performance.now();
  if (line.heard >= line.sent || performance.now() - line.since < PATIENCE_MS) return;
  if (line.last.input.isConnected) line.waiting.add(line.last);
  line.heard = line.sent;
  line.flush();
}, 500);

line.flush = () => {
  const [slider] = line.waiting;
  if (line.heard < line.sent) return;
  if (slider) {
    line.waiting.delete(slider);
    line.since = performance.now();
    line.sent = Math.max(line.sent + 1, Date.now());
    line.last = slider;
    slider.send({ value: slider.stops[slider.input.value], count: line.sent });
  } else {
    line.sliders.forEach((each) => (each.input.isConnected ? settle(each) : line.sliders.delete(each)));
  }
};

// Show the server's value, unless the user's hand is ahead of it.
function settle(slider) {
  if (slider.held || line.waiting.has(slider) || (line.last === slider && line.heard < line.sent)) return;
  slider.stops = slider.data.stops;
  slider.input.max = slider.stops.length - 1;
  slider.input.value = slider.stops.indexOf(slider.data.value);
  show(slider);
}

function show({ input, output, stops }) {
  output.textContent = stops[input.value].toLocaleString("en", { maximumSignificantDigits: 6 });
  input.setAttribute("aria-valuetext", output.textContent);
}

function create(parent) {
  const box = parent.appendChild(document.createElement("label"));
  box.className = "idk-slider";
  box.innerHTML = '<span></span><b aria-hidden="true"></b><input type="range" min="0" step="1"><small></small>';
  const [label, output, input, help] = box.children;
  const slider = { label, output, input, help };
  const report = () => {
    line.waiting.add(slider);
    line.flush();
  };
  input.onpointerdown = () => (slider.held = true);
  input.onpointerup = input.onpointercancel = () => (slider.held = false);
  input.oninput = () => {
    show(slider);
    if (slider.data.live) report();
  };
  input.onchange = () => slider.data.live || report();
  line.sliders.add(slider);
  return slider;
}

export default function ({ parentElement, data, setStateValue }) {
  const slider = (parentElement.idk ??= create(parentElement));
  Object.assign(slider, { data, send: (move) => setStateValue("move", move) });
  slider.label.textContent = data.label;
  slider.help.textContent = data.help;
  slider.input.setAttribute("aria-label", data.label);
  slider.input.setAttribute("aria-description", data.help);
  slider.input.disabled = data.disabled;
  settle(slider);
}

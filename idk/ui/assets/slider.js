// A range input whose moves go on the line.

// Show the server's value, unless the user's hand is ahead of it.
function settle(slider) {
  const { data, input } = slider;
  if (slider.held || (slider.stops && window.idkLine?.ahead(data.target, data.heard))) return;
  slider.stops = data.stops;
  input.max = data.stops.length - 1;
  input.value = data.stops.indexOf(data.value);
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
  const report = () => idkLine.post(slider.data.target, slider.stops[input.value], { replaces: true });
  input.onpointerdown = () => (slider.held = true);
  input.onpointerup = input.onpointercancel = () => (slider.held = false);
  input.oninput = () => {
    show(slider);
    if (slider.data.live) report();
  };
  input.onchange = () => slider.data.live || report();
  return slider;
}

export default function ({ parentElement, data }) {
  const slider = (parentElement.idk ??= create(parentElement));
  slider.data = data;
  slider.label.textContent = data.label;
  slider.help.textContent = data.help;
  slider.input.setAttribute("aria-label", data.label);
  slider.input.setAttribute("aria-description", data.help);
  slider.input.disabled = data.disabled;
  settle(slider);
}

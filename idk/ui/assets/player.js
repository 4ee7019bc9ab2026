// Play, pause and scrub the figure's film. The server hears only where it stops.
const FRAME_MS = 250;

function seek(player, frame) {
  const { box, input, output, data } = player;
  box.frame = input.valueAsNumber = frame;
  output.textContent = data.stops[frame];
  input.setAttribute("aria-valuetext", output.textContent);
  box.classList.toggle("idk-ahead", data.stops[frame] !== data.value);
  document.querySelector(".idk-figure")?.dispatchEvent(new Event("frame"));
}

function stop(player) {
  player.timer = clearInterval(player.timer);
  player.button.textContent = "▶ Play";
  player.moved = false;
  if (player.box.isConnected) idkLine.post(player.data.target, player.data.stops[player.box.frame], { replaces: true });
}

function play(player) {
  const last = player.data.stops.length - 1;
  player.button.textContent = "❚❚ Pause";
  if (player.box.frame === last) seek(player, 0);
  player.timer = setInterval(() => {
    if (player.box.isConnected && player.box.frame < last) seek(player, player.box.frame + 1);
    else stop(player);
  }, FRAME_MS);
}

function create(parent) {
  const box = parent.appendChild(document.createElement("div"));
  box.className = "idk-player";
  box.innerHTML = `<span class="idk-button"><button type="button">▶ Play</button></span>
    <label class="idk-slider"><span></span><b aria-hidden="true"></b><input type="range" min="0" step="1"><small></small></label>`;
  const [label, output, input, help] = box.lastElementChild.children;
  const player = { box, label, output, input, help, button: box.querySelector("button") };
  player.button.onclick = () => (player.timer ? stop(player) : play(player));
  input.oninput = () => {
    player.timer = clearInterval(player.timer);
    player.moved = true;
    seek(player, input.valueAsNumber);
  };
  input.onchange = () => stop(player);
  input.onpointerup = input.onpointercancel = () => player.moved && stop(player); // back at the start, nothing changed
  return player;
}

export default function ({ parentElement, data }) {
  const player = (parentElement.idk ??= create(parentElement));
  const { box, input } = player;
  player.data = data;
  player.label.textContent = data.label;
  player.help.textContent = data.help;
  input.setAttribute("aria-label", data.label);
  input.max = data.stops.length - 1;
  input.disabled = player.button.disabled = data.disabled;
  const ahead = player.timer || player.moved || window.idkLine?.ahead(data.target, data.heard);
  seek(player, ahead && box.frame !== undefined ? box.frame : data.stops.indexOf(data.value));
}

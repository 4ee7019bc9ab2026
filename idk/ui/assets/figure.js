// One Plotly figure, updated in place. This script follows planes.js, handles.js and film.js.
const CAPTION_REM = { least: 4.4, most: 7 };
const LEAST_WIDTH = 700; // a narrower window scrolls the figure sideways
const LEAST_HEIGHT = 340;

function plotly(source) {
  return (window.idkPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: source, onload: resolve });
    script.onerror = () => reject(delete window.idkPlotly);
    document.head.append(script);
  }));
}

function measure(view) {
  const { box, data } = view;
  const width = Math.max(box.clientWidth, box.closest("[data-testid=stColumn]") ? 0 : LEAST_WIDTH);
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const top = box.getBoundingClientRect().top - box.closest(".stMainBlockContainer").getBoundingClientRect().top;
  const caption = (document.querySelector(".st-key-caption")?.offsetHeight ?? 0) / rem;
  view.caption = Math.min(Math.max(caption, view.leastCaption), CAPTION_REM.most);
  const room = Math.min(innerHeight - top - (view.caption + 1.2) * rem, Math.max(0.7 * width, 460));
  const height = Math.round(data.height ?? Math.max(room, LEAST_HEIGHT));
  const font = Math.round(Math.min(Math.max(Math.min(Math.max(width, 0.6 * innerWidth) / 70, height / 28), 11), 20) * (data.projector ? 1.2 : 1));
  const { color, backgroundColor } = getComputedStyle(document.querySelector(".stApp"));
  return { width, height, font, color, backgroundColor, frame: playersFrame() };
}

async function draw(view) {
  await plotly(view.data.script);
  const { box, plot, data } = view;
  if (!box.clientWidth) return;
  const look = measure(view);
  const spec = data.spec ?? view.spec;
  const scrolls = look.width > box.clientWidth;
  Object.assign(box.style, { height: `${look.height + 16 * scrolls}px`, overflowX: scrolls ? "auto" : "" });
  box.style.opacity = data.spec ? 1 : 0.2;
  plot.setAttribute("aria-label", data.alt);
  if (!spec) return;
  if (spec === view.spec && JSON.stringify(look) === view.look) return void (view.handles && plot.layout && placeHandles(view));
  Object.assign(view, { spec, look: JSON.stringify(look) });

  const themed = spec.replaceAll(`"${data.ink}"`, `"${look.color}"`).replaceAll(`"${data.paper}"`, `"${look.backgroundColor}"`);
  const { data: traces, layout } = JSON.parse(themed);
  showFrame({ data: traces, layout }, look.frame);
  for (const side of "lrtb") layout.margin[side] *= look.font / 14;
  Object.assign(layout, { width: look.width, height: look.height });
  layout.font = { ...layout.font, size: look.font, family: getComputedStyle(box).fontFamily };
  layout.hoverlabel = { bgcolor: look.backgroundColor, font: { color: look.color, size: look.font } };
  for (const axis of Object.keys(layout).filter((key) => /^[xy]axis/.test(key))) {
    if (layout[axis].title) layout[axis].title.font ??= { size: look.font };
  }
  const whole = { data: traces, layout };
  const rest = await liftPlanes(whole);
  if (spec !== view.spec || JSON.stringify(look) !== view.look) return; // a newer figure came meanwhile
  const config = { displayModeBar: false, showTips: false, staticPlot: !!(layout.meta?.planes ?? layout.meta?.handles) };
  // An update in place keeps the old axes' titles where they stood, so other panels get a new plot.
  const panels = JSON.stringify(Object.entries(layout).map(([key, axis]) => axis?.domain && [key, axis.domain]).filter(Boolean));
  const same = panels === view.panels;
  view.panels = panels;
  await Plotly[same ? "react" : "newPlot"](plot, rest.data, rest.layout, config);
  rest.paint(view.canvas, plot);
  placeHandles(view);
  plot.whole = whole;
  box.dataset.paints = ++view.paints;
}

function hover({ box, plot, tip }, event) {
  const found = locate(plot, event);
  tip.hidden = !found;
  if (!found) return;
  tip.textContent = readPlane(found);
  const corner = box.getBoundingClientRect();
  tip.style.translate = `${event.clientX - corner.left + 14}px ${event.clientY - corner.top + 14}px`;
}

function create(parent) {
  const box = parent.appendChild(document.createElement("div"));
  box.className = "idk-figure";
  box.innerHTML = '<canvas aria-hidden="true"></canvas><div class="idk-plot" role="img"></div><div class="idk-tip" hidden></div>';
  const [canvas, plot, tip] = box.children;
  const view = { box, canvas, plot, tip, paints: 0 };
  box.onpointermove = (event) => hover(view, event);
  box.onpointerleave = () => (tip.hidden = true);
  box.onclick = (event) => {
    const found = locate(plot, event);
    const spot = found && (found.plane.says ? found.plane.spot : found.at);
    if (spot && view.data.clicks) idkLine.post(view.data.clicks, spot);
    clickGround(view, event);
  };
  box.addEventListener("frame", () => draw(view));
  // The window, the sidebar, the text above and the theme all change without a word to this script.
  const watch = setInterval(() => {
    if (box.isConnected) return draw(view);
    clearInterval(watch);
    window.Plotly?.purge(plot);
  }, 300);
  return view;
}

export default function ({ parentElement, data }) {
  const view = (parentElement.idk ??= create(parentElement));
  // Within one view the caption's room only grows, so that the figure does not jump about during a drag.
  const guide = document.querySelector(".st-key-guide")?.textContent;
  view.leastCaption = (guide === view.guide && view.caption) || CAPTION_REM.least;
  if (guide !== view.guide) delete view.caption;
  Object.assign(view, { data, guide });
  draw(view);
}

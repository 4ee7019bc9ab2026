// Buttons that post to the line, or that need no server. An action returns what to say.
const actions = {
  post: ({ target, payload }) => idkLine.post(target, payload),

  afresh: () => idkLine.offerFreshStart(),

  async copy({ link, text, remark }) {
    const copy = text ?? new URL(link, location).href;
    try {
      await navigator.clipboard.writeText(copy);
    } catch {
      // A server that is reached over plain HTTP gets no clipboard interface.
      const field = document.body.appendChild(document.createElement("textarea"));
      field.value = copy;
      field.select();
      const done = document.execCommand("copy");
      field.remove();
      if (!done) return prompt("Copy this:", copy) && "";
    }
    return `Copied. ${remark}`;
  },

  async picture({ name }) {
    const { data, layout } = document.querySelector(".idk-plot").whole;
    const paper_bgcolor = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
    const { width, height } = layout;
    const figure = { data, layout: { ...layout, paper_bgcolor } };
    await Plotly.downloadImage(figure, { format: "png", filename: name, width, height, scale: 2 });
    return "";
  },
};

export default function ({ parentElement, data }) {
  if (!parentElement.querySelector("button")) {
    parentElement.insertAdjacentHTML("beforeend", '<div class="idk-button"><button></button><p role="status"></p></div>');
  }
  const [button, status] = parentElement.querySelector(".idk-button").children;
  button.textContent = data.label;
  button.disabled = !!data.disabled;
  for (const look of ["primary", "wide"]) button.classList.toggle(look, !!data[look]);
  button.onclick = async () => {
    const words = await actions[data.action](data);
    if (!words) return;
    status.textContent = words;
    button.focus();
    setTimeout(() => (status.textContent = ""), 5000);
  };
}

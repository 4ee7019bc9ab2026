// A question's options, of which one can be chosen. The choice goes on the line.
export default function ({ parentElement, data }) {
  const group = (parentElement.idk ??= parentElement.appendChild(document.createElement("div")));
  const made = JSON.stringify([data.target, data.options]);
  if (group.made !== made) {
    Object.assign(group, { made, className: "idk-choice", role: "radiogroup" });
    group.replaceChildren(
      ...data.options.map((option, place) => {
        const label = document.createElement("label");
        const input = Object.assign(document.createElement("input"), { type: "radio", name: data.target, value: option });
        input.onchange = () => idkLine.post(data.target, [...data.about, option]);
        label.append(input, Object.assign(document.createElement("span"), { innerHTML: data.html[place] }));
        return label;
      }),
    );
  }
  group.setAttribute("aria-label", data.label);
  const chosen = window.idkLine?.ahead(data.target, data.heard)?.payload.at(-1) ?? data.chosen;
  for (const input of group.querySelectorAll("input")) {
    Object.assign(input, { checked: input.value === chosen, disabled: data.disabled });
    input.parentElement.classList.toggle("idk-right", input.value === data.right);
  }
}

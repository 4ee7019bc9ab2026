// What the page says of the desk: whose it is, what keeps it from being saved, and questions.
function addToPage(tag, className) {
  return document.querySelector(".stApp").appendChild(Object.assign(document.createElement(tag), { className }));
}

function createNotices(onOwnerClick) {
  const owner = Object.assign(addToPage("button", "idk-owner"), { hidden: true, onclick: onOwnerClick });
  owner.innerHTML = "<span></span><span></span>";
  owner.title = "This browser holds your work. Click to start afresh.";
  const trouble = Object.assign(addToPage("p", "idk-trouble"), { role: "alert" });
  const dialog = addToPage("dialog", "idk-question");
  const cover = document.head.appendChild(document.createElement("style"));
  let asked;
  dialog.oncancel = (event) => event.preventDefault();
  dialog.onclose = () => asked && !dialog.open && dialog.showModal();
  const say = (element, words) => element.textContent === words || (element.textContent = words);

  return {
    // `answers` maps each button's label to its action. With `hiding`, nothing else is in sight.
    ask(words, answers, hiding = false) {
      const buttons = Object.entries(answers).map(([textContent, onclick]) =>
        Object.assign(document.createElement("button"), { textContent, onclick }),
      );
      dialog.replaceChildren(Object.assign(document.createElement("p"), { textContent: words }), ...buttons);
      cover.textContent = hiding ? ".stApp > :not(dialog), [data-testid=stPopoverBody] { display: none !important; }" : "";
      asked = true;
      if (!dialog.open) dialog.showModal();
    },
    dismiss() {
      asked = false;
      cover.textContent = "";
      dialog.close();
    },
    show(whose, when, problem) {
      owner.hidden = !whose;
      say(owner.firstChild, whose);
      say(owner.lastChild, when);
      say(trouble, problem);
    },
  };
}

function clock(time) {
  const today = new Date(time).toDateString() === new Date().toDateString();
  return new Date(time).toLocaleString([], { ...(today ? {} : { day: "numeric", month: "short" }), hour: "2-digit", minute: "2-digit" });
}

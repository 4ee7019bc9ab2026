// Saves the bytes that it is given, once.
export default function ({ parentElement, data }) {
  if (parentElement.dataset.saved) return;
  parentElement.dataset.saved = true;
  const href = URL.createObjectURL(new Blob([data], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: "handin.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

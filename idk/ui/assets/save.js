// Saves a file, once, and says so. It is given a parcel's id, a space and the file.
export default function ({ data }) {
  const space = data.indexOf(32);
  const parcel = String.fromCharCode(...data.subarray(0, space));
  const saved = (window.idkSaved ??= new Set());
  if (saved.has(parcel)) return;
  saved.add(parcel);
  const href = URL.createObjectURL(new Blob([data.subarray(space + 1)], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: "handin.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  idkLine.post("saved", parcel);
}

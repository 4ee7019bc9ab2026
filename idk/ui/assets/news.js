// The first and the last element of every run. They pass the server's news to the line, and the first can send.
export default function ({ name, data, setStateValue, setTriggerValue }) {
  if (name === "idk_news") window.idkSend = { batch: setStateValue, hello: setTriggerValue };
  (window.idkNews ??= []).push(...[data].flat());
  window.idkLine?.read();
}

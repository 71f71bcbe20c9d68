// An invisible component that carries the outbox to the server, and brings back its answers.

import { chartToResume } from "./kept-sheet.js";
import { outbox } from "./outbox.js";
import { preferences } from "./preferences.js";

const greeted = new WeakMap();

export function render({ data, parentElement, setStateValue }) {
  const resume = () => (data.placeholder ? chartToResume(data.placeholder) : null);
  outbox.carry = (message) => parentElement.isConnected && setStateValue("message", { ...message, resume: resume() });
  outbox.receive(data);
  if (greeted.get(parentElement) === data.session) return;
  greeted.set(parentElement, data.session);
  if (resume() || !outbox.isEmpty || data.numbering !== preferences.numbering) outbox.send();
}

// A change of page can overtake the last digits, so a link waits until they have arrived.
function holdLink(event) {
  const link = event.target.closest?.("a[href]");
  if (!link || !event.isTrusted || !outbox.isSending) return;
  event.preventDefault();
  event.stopPropagation();
  const follow = () => {
    if (outbox.isSending) return;
    outbox.removeEventListener("change", follow);
    [...document.links].find((other) => other.href === link.href)?.click();
  };
  outbox.addEventListener("change", follow);
}

window.addEventListener("click", holdLink, { capture: true });
document.addEventListener("visibilitychange", () => outbox.isSending && outbox.send());

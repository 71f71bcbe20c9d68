// An invisible component that carries the outbox to the server, and brings back its answers.

import { chartToResume, noteOpened } from "./kept-sheet.js";
import { outbox } from "./outbox.js";
import { preferences } from "./preferences.js";

// While the script runs, a download button's file is being replaced.
const RUNNING = "[data-test-script-state=running]";
const POLL_MS = 25;
const greeted = new WeakMap();
let waiting = null;

export function render({ data, parentElement, setStateValue }) {
  const resume = () => (data.placeholder ? chartToResume(data.placeholder) : null);
  outbox.carry = (message) => parentElement.isConnected && setStateValue("message", { ...message, resume: resume() });
  outbox.receive(data);
  if (data.open) noteOpened(data.open);
  if (greeted.get(parentElement) === data.session) return;
  greeted.set(parentElement, data.session);
  if (resume() || !outbox.isEmpty || data.numbering !== preferences.numbering) outbox.send();
  document.documentElement.dataset.greeted = "";
}

// A click can overtake the last digits, so it is repeated once they have arrived and the page has
// been redrawn. A link goes ahead if the server stalls, as the outbox goes with it; a download never.
function holdClick(event) {
  const target = event.target.closest?.("a[href], .stDownloadButton button");
  const isUnsent = () => outbox.has("sending") || (!target.href && outbox.has("stalled"));
  if (!target || !event.isTrusted || !isUnsent()) return;
  event.preventDefault();
  event.stopPropagation();
  clearInterval(waiting);
  waiting = setInterval(() => {
    if (isUnsent() || (!target.href && document.querySelector(RUNNING))) return;
    clearInterval(waiting);
    (target.href ? [...document.links].find((link) => link.href === target.href) : target)?.click();
  }, POLL_MS);
}

window.addEventListener("click", holdClick, { capture: true });
document.addEventListener("visibilitychange", () => outbox.has("sending") && outbox.send());

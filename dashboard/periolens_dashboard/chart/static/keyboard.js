// Decides which key presses are the chart's. Typing needs no click first, and survives a rerun.

import { BUTTON_KEYS } from "./dom.js";
import { keyName } from "./keys.js";

const TEXT_FIELDS = "input, textarea, select, [contenteditable]";

export class Keyboard {
  #listening = new AbortController();

  constructor(root, { press, leave }) {
    Object.assign(this, { root, press, leave });
    this.#listen("keydown", (event, isInside) => this.#keyDown(event, isInside));
    this.#listen("pointerdown", (_, isInside) => (isInside ? (this.isEngaged = true) : this.#disengage()));
    root.addEventListener("focusin", () => (this.isEngaged = true));
    root.addEventListener("focusout", (event) => this.#focusMoves(event.relatedTarget));
  }

  // Kept on the element, so that the chart shows whether a key would reach it.
  get isEngaged() { return this.root.classList.contains("engaged"); }
  set isEngaged(is) { this.root.classList.toggle("engaged", is); }

  engage() {
    this.isEngaged = true;
    this.root.focus({ preventScroll: true });
  }

  // Streamlit's notice of a lost connection takes the focus unasked. Typing must go on behind it.
  #focusMoves(to) {
    if (to && !this.root.contains(to) && !to.closest("[role=dialog]")) this.#disengage();
  }

  #disengage() {
    this.isEngaged = false;
    this.leave();
  }

  #listen(type, handle) {
    const listener = (event) =>
      this.root.isConnected ? handle(event, event.composedPath().includes(this.root)) : this.#listening.abort();
    window.addEventListener(type, listener, { capture: true, signal: this.#listening.signal });
  }

  #keyDown(event, isInside) {
    const [target] = event.composedPath();
    if (event.key === "Tab") return this.#disengage();
    if (!isInside && (!this.isEngaged || target.matches(TEXT_FIELDS))) return;
    const key = keyName(event);
    if (key === null || (BUTTON_KEYS.includes(key) && isInside && target.matches("button, [role=button]"))) return;
    // Streamlit would take "r" for rerun and "c" for clear cache, even from a field in here.
    event.stopPropagation();
    if (target.matches(TEXT_FIELDS) && key !== "Escape") return;
    event.preventDefault();
    // A digit held a moment too long must not fill the next sites.
    if (!(event.repeat && key.length === 1)) this.press(key);
  }
}

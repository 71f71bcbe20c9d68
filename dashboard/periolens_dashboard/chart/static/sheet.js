// One exam in the browser, which owns it while it is edited. Echoes from the server are ignored.

import { Entry } from "./entry.js";
import { Mouth } from "./mouth.js";

const DEBOUNCE_MS = 250;

/** A chart on a page that keeps nothing: edits go to the page through the component's own state. */
export class Sheet {
  onUpdate = () => {};
  #timer = null;

  constructor(data, values = data.values) {
    this.data = data;
    this.mouth = new Mouth(values);
    this.entry = new Entry(this.mouth, () => this.changed());
  }

  get saving() {
    return { style: "", text: "" };
  }

  changed() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), DEBOUNCE_MS);
  }

  flush() {
    if (this.#timer === null) return;
    clearTimeout(this.#timer);
    this.#timer = null;
    this.announce();
  }

  announce() {
    this.component.setStateValue("draft", { token: this.data.token, values: this.mouth.snapshot() });
  }

  reportClick(tooth) {
    this.component.setTriggerValue("click", { tooth });
  }
}

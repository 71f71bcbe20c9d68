// Changes that the server has not confirmed. A visit's are also on disk, until it does.

import { preferences } from "./preferences.js";

const PREFIX = "periolens.draft.";
const PATIENCE_MS = 4000;

class Outbox extends EventTarget {
  #drafts = new Map();
  #held = new Set();
  #isStalled = false;
  #retry = null;
  /** Set by the courier: takes a message to the server. */
  carry = () => {};

  constructor() {
    super();
    // Left by a tab that was closed or reloaded. Sending one twice does no harm.
    for (const key of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX))) {
      this.#drafts.set(key.slice(PREFIX.length), JSON.parse(localStorage.getItem(key)));
    }
  }

  draftOf = (token) => this.#drafts.get(token);

  stateOf(token) {
    if (!this.#drafts.has(token)) return "saved";
    return this.#held.has(token) ? "held" : this.#isStalled ? "stalled" : "sending";
  }

  has(state) {
    return [...this.#drafts.keys()].some((token) => this.stateOf(token) === state);
  }

  get isEmpty() {
    return this.#drafts.size === 0;
  }

  put(draft) {
    this.#drafts.set(draft.token, draft);
    if (draft.visit) localStorage.setItem(PREFIX + draft.token, JSON.stringify(draft));
  }

  send() {
    this.carry({ drafts: [...this.#drafts.values()], numbering: preferences.numbering, sentAt: Date.now() });
    this.#retry ??= setTimeout(() => this.#checkAgain(), PATIENCE_MS);
  }

  #checkAgain() {
    this.#retry = null;
    this.#isStalled = [...this.#drafts.keys()].some((token) => !this.#held.has(token));
    if (this.#isStalled) this.send();
    this.dispatchEvent(new Event("change"));
  }

  /** `settled` has each editor's last step that needs no more keeping; `held` await the user. */
  receive({ settled, held }) {
    this.#held = new Set(held);
    for (const [token, step] of Object.entries(settled)) {
      if (this.#drafts.get(token)?.step <= step) this.#drafts.delete(token);
      if (JSON.parse(localStorage.getItem(PREFIX + token))?.step <= step) localStorage.removeItem(PREFIX + token);
    }
    if (this.isEmpty) {
      clearTimeout(this.#retry);
      [this.#retry, this.#isStalled] = [null, false];
    }
    this.dispatchEvent(new Event("change"));
  }
}

export const outbox = new Outbox();

// The Chart page's exam. It outlives the page, a reload and the server.

import { outbox } from "./outbox.js";
import { Sheet } from "./sheet.js";

// Of a visit, the tab remembers only its random id. A chart outside the records is kept whole.
const OPEN_CHART = "periolens.open";
const ADDITIONS = "periolens.additions";
let current = null;

class KeptSheet extends Sheet {
  constructor(data, before) {
    const unsent = outbox.draftOf(data.token);
    super(data, unsent?.values);
    this.step = unsent?.step ?? data.kept.step;
    // A change elsewhere, to the birth date say, reopens the visit under the typist's hands.
    const goesOn = data.kept.visit && data.kept.visit === before?.data.kept.visit && before.step > 0;
    if (goesOn) this.entry.cursor = before.entry.cursor;
    else this.entry.resume();
  }

  get draft() {
    const { visit, base, label } = this.data.kept;
    return { token: this.data.token, visit, base, label, step: this.step, values: this.mouth.snapshot() };
  }

  get saving() {
    const { visit } = this.data.kept;
    const state = outbox.stateOf(this.data.token);
    if (state === "held") return { style: "failed", text: "Not saved" };
    if (state === "stalled") return { style: "failed", text: "Not saved yet: kept in this browser" };
    if (!visit) return { style: state, text: this.step ? "Not in the records" : "" };
    return { style: state, text: state === "sending" ? "Saving…" : "✓ Saved" };
  }

  changed() {
    this.step += 1;
    const { draft } = this;
    remember(draft);
    outbox.put(draft);
    super.changed();
  }

  announce() {
    outbox.send();
  }
}

const remembered = () => JSON.parse(sessionStorage.getItem(OPEN_CHART));

function remember({ token, visit, label, step, values }) {
  sessionStorage.setItem(OPEN_CHART, JSON.stringify({ opening: token, ...(visit ? { visit } : { label, step, values }) }));
}

/** Any page may open a chart, without drawing it. */
export function noteOpened(draft) {
  if (remembered()?.opening !== draft.token) remember(draft);
  sessionStorage.setItem(ADDITIONS, JSON.stringify({ [draft.token]: draft.additions }));
}

/** What a server that has only a placeholder should open instead, if anything. */
export function chartToResume(placeholderToken) {
  const last = remembered();
  if (!last || last.opening === placeholderToken) return null;
  const additions = JSON.parse(sessionStorage.getItem(ADDITIONS))?.[last.opening];
  return { ...(current && current.data.token === last.opening ? current.draft : last), additions };
}

export function keptSheet(data) {
  if (data.kept.isPlaceholder && chartToResume(data.token)) {
    return current ?? new Sheet({ ...data, editable: false, title: "Opening…" });
  }
  if (current?.data.token !== data.token) {
    current?.flush();
    current = new KeptSheet(data, current);
    remember(current.draft);
  }
  current.data = data;
  return current;
}

outbox.addEventListener("change", () => current?.onUpdate());

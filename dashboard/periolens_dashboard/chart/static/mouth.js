// The values of one exam, the rules that keep "not recorded" apart from "none", and undo.

import { FINDINGS, STATUS, TEETH, placesOf, sizeOf, toothAt } from "./anatomy.js";

const SITE_FLAGS = ["bop", "sup", "plaque", "calculus"];
export const RESTORATIONS = ["coronal_decay", "coronal_filling", "root_decay", "root_filling"];
const TOOTH_FLAGS = ["crown", "abutment", ...RESTORATIONS];
const NATURAL_ONLY = ["furcation", "tooth_furcation", ...RESTORATIONS];
const IN_THE_MOUTH = [STATUS.present, STATUS.implant, STATUS.root];
const LOST = [STATUS.missing, STATUS.implant, STATUS.pontic, STATUS.denture];
const UNDO_STEPS = 2000;

export class Mouth {
  #done = [];
  #undone = [];
  #statusWithFindings;

  constructor(values) {
    const blank = (name) => Array(32 * sizeOf(name)).fill(null);
    const findings = Object.keys(FINDINGS).map((name) => [name, values.findings[name] ?? blank(name)]);
    // `checked` lists the flags declared "checked, none", perhaps before any site was probed.
    this.values = structuredClone({ ...values, findings: Object.fromEntries(findings), checked: [] });
    // A file may give findings to a pontic, say. They stay for as long as that status does.
    const hasFindings = (tooth) =>
      findings.some(([name, list]) => name !== "loss_reason" && placesOf(name, tooth).some((place) => list[place] > 0));
    this.#statusWithFindings = TEETH.map((tooth) => (hasFindings(tooth) ? values.status[tooth] : null));
  }

  status = (tooth) => this.values.status[tooth];
  isInMouth = (tooth) => IN_THE_MOUTH.includes(this.status(tooth));
  canBeProbed = (tooth) => this.isInMouth(tooth) || this.status(tooth) === STATUS.unexamined;
  isProbed = (site) => this.get("pd_mm", site) !== null;

  canHave(finding, tooth) {
    if (finding === "loss_reason") return LOST.includes(this.status(tooth));
    if (this.status(tooth) === STATUS.implant && NATURAL_ONLY.includes(finding)) return false;
    return this.isInMouth(tooth) || this.status(tooth) === this.#statusWithFindings[tooth];
  }

  /** Findings on a tooth since marked missing are out of the exam, but return if the tooth does. */
  get(finding, place) {
    const value = this.values.findings[finding][place];
    return value !== null && this.canHave(finding, toothAt(finding, place)) ? value : null;
  }

  attachmentLoss(site) {
    const [depth, recession] = [this.get("pd_mm", site), this.get("rec_mm", site)];
    if (depth === null || recession === null) return this.get("cal_mm", site);
    return Math.max(0, Math.round(1000 * (depth + recession)) / 1000);
  }

  isRecorded(finding) {
    const hasValue = (_, place) => this.get(finding, place) !== null;
    return this.values.checked.includes(finding) || this.values.findings[finding].some(hasValue);
  }

  set(finding, place, value) {
    const tooth = toothAt(finding, place);
    if (value !== null && this.status(tooth) === STATUS.unexamined) this.setStatus(tooth, STATUS.present);
    const isFlag = SITE_FLAGS.includes(finding) || TOOTH_FLAGS.includes(finding);
    if (value !== null && isFlag && !this.isRecorded(finding)) this.checkNone(finding);
    const { findings } = this.values;
    findings[finding][place] = value;
    if (finding === "rec_mm") findings.rec_assumed[place] = null;
    if (finding === "pd_mm") this.#followDepth(place);
    if (["pd_mm", "rec_mm"].includes(finding) && this.isProbed(place) && findings.rec_mm[place] !== null) {
      findings.cal_mm[place] = null;
    }
  }

  setStatus(tooth, status) {
    this.values.status[tooth] = status;
    for (const flag of TOOTH_FLAGS) {
      if (status === STATUS.present && this.isRecorded(flag)) this.values.findings[flag][tooth] ??= 0;
    }
  }

  /** Switch a flag on: it is "no" at the sites probed, or on the teeth present, until marked. */
  checkNone(flag) {
    const isSeen = SITE_FLAGS.includes(flag) ? this.isProbed : (tooth) => this.status(tooth) === STATUS.present;
    const values = this.values.findings[flag];
    for (const place of values.keys()) if (isSeen(place)) values[place] ??= 0;
    if (!this.values.checked.includes(flag)) this.values.checked.push(flag);
  }

  forget(flag) {
    this.values.findings[flag].fill(null);
    this.values.checked = this.values.checked.filter((name) => name !== flag);
  }

  #followDepth(site) {
    for (const flag of SITE_FLAGS) {
      const values = this.values.findings[flag];
      if (this.isProbed(site) && this.isRecorded(flag)) values[site] ??= 0;
      if (!this.isProbed(site) && values[site] === 0) values[site] = null;
    }
  }

  hasReadings(tooth) {
    return placesOf("pd_mm", tooth).some((site) => this.isProbed(site) || this.get("rec_mm", site) !== null);
  }

  unexaminedTeeth() {
    return TEETH.filter((tooth) => this.status(tooth) === STATUS.unexamined);
  }

  /** Make one undoable change, and say whether anything changed. `cursor` is where undo returns to. */
  change(edit, cursor) {
    const before = JSON.stringify(this.values);
    edit();
    if (JSON.stringify(this.values) === before) return false;
    this.#done.push({ values: before, cursor });
    if (this.#done.length > UNDO_STEPS) this.#done.shift();
    this.#undone = [];
    return true;
  }

  canUndo = () => this.#done.length > 0;
  canRedo = () => this.#undone.length > 0;
  undo = (cursor) => this.#travel(this.#done, this.#undone, cursor);
  redo = (cursor) => this.#travel(this.#undone, this.#done, cursor);

  #travel(from, to, cursor) {
    const step = from.pop();
    if (!step) return null;
    to.push({ values: JSON.stringify(this.values), cursor });
    this.values = JSON.parse(step.values);
    return step.cursor;
  }

  /** The exam as the server reads it. */
  snapshot() {
    const { version, status, note, info } = this.values;
    const findings = Object.entries(this.values.findings)
      .map(([name, values]) => [name, values.map((_, place) => this.get(name, place))])
      .filter(([, values]) => values.some((value) => value !== null));
    return { version, status: [...status], note: [...note], info: { ...info }, findings: Object.fromEntries(findings) };
  }
}

// The values of one exam, the rules that keep "not recorded" apart from "none", and undo.

import { FINDINGS, SITE_FLAG_NAMES, STATUS, TEETH, placesOf, sizeOf, toothAt } from "./anatomy.js";

const SITE_FLAGS = Object.keys(SITE_FLAG_NAMES);
export const RESTORATIONS = ["coronal_decay", "coronal_filling", "root_decay", "root_filling"];
const TOOTH_FLAGS = ["crown", "abutment", ...RESTORATIONS];
const FLAGS = [...SITE_FLAGS, ...TOOTH_FLAGS];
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
    // `implied` lists the teeth that are present only because something was entered on them.
    const checked = FLAGS.filter((flag) => values.findings[flag] && !values.findings[flag].some(Boolean));
    this.values = structuredClone({ ...values, findings: Object.fromEntries(findings), checked, implied: [] });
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

  recordedFlags = () => FLAGS.filter((flag) => this.isRecorded(flag));

  set(finding, place, value) {
    const tooth = toothAt(finding, place);
    if (value !== null && this.status(tooth) === STATUS.unexamined) {
      this.setStatus(tooth, STATUS.present);
      this.values.implied.push(tooth);
    }
    if (value !== null && FLAGS.includes(finding) && !this.isRecorded(finding)) {
      value ? this.#switchOn(finding) : this.checkNone(finding);
    }
    const { findings } = this.values;
    findings[finding][place] = value;
    if (finding === "rec_mm") findings.rec_assumed[place] = null;
    if (finding === "pd_mm") this.#followDepth(place);
    if (["pd_mm", "rec_mm"].includes(finding) && this.isProbed(place) && findings.rec_mm[place] !== null) {
      findings.cal_mm[place] = null;
    }
    if (value === null) this.#takeBack(finding, tooth);
  }

  toggle(flag, place) {
    if (!this.get(flag, place)) return this.set(flag, place, 1);
    this.set(flag, place, null);
    if (this.isRecorded(flag) && this.#isSeen(flag, place)) this.values.findings[flag][place] = 0;
  }

  /** A slip that is cleared leaves nothing behind: no tooth "present", no flag "checked, none". */
  #takeBack(finding, tooth) {
    const { findings, checked, implied } = this.values;
    if (FLAGS.includes(finding) && !checked.includes(finding) && !findings[finding].some(Boolean)) this.forget(finding);
    const isEntered = (name) =>
      placesOf(name, tooth).some((place) => (FLAGS.includes(name) ? findings[name][place] : findings[name][place] !== null));
    if (implied.includes(tooth) && !Object.keys(findings).some(isEntered)) this.setStatus(tooth, STATUS.unexamined);
  }

  setStatus(tooth, status) {
    this.values.status[tooth] = status;
    this.values.implied = this.values.implied.filter((other) => other !== tooth);
    for (const flag of TOOTH_FLAGS) {
      if (status === STATUS.present && this.isRecorded(flag)) this.values.findings[flag][tooth] ??= 0;
    }
  }

  checkNone(flag) {
    this.#switchOn(flag);
    if (!this.values.checked.includes(flag)) this.values.checked.push(flag);
  }

  /** A flag that is on is "no" at the sites probed, or on the teeth present, until marked. */
  #switchOn(flag) {
    const values = this.values.findings[flag];
    for (const place of values.keys()) if (this.#isSeen(flag, place)) values[place] ??= 0;
  }

  #isSeen(flag, place) {
    return SITE_FLAGS.includes(flag) ? this.isProbed(place) : this.status(place) === STATUS.present;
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

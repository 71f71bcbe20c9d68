// The cursor, and what each key or button does to the mouth.

import { CHART, FINDINGS, SITE_FLAG_NAMES, STATUS, capital, partAt, sideOf, toothAt, toothName } from "./anatomy.js";
import { pathOf } from "./paths.js";

function namesOnlyIn(flags, others) {
  const names = flags.filter((flag) => !others.includes(flag)).map((flag) => SITE_FLAG_NAMES[flag] ?? capital(FINDINGS[flag].label));
  return names.join(", ");
}

export class Entry {
  // `isPastEnd` keeps one digit too many from overwriting the last site.
  cursor = { finding: "pd_mm", place: 0, isPastEnd: false };
  prefix = { tens: 0, isNegative: false };
  justProbed = null;
  // A message is about something refused or left out. A notice only tells what followed from an entry.
  message = "";
  notice = "";
  numbering = "universal";

  constructor(mouth, onChange) {
    this.mouth = mouth;
    this.onChange = onChange;
    this.#startRow("pd_mm");
  }

  get tooth() {
    return toothAt(this.cursor.finding, this.cursor.place);
  }

  get #path() {
    return pathOf(this.cursor.finding);
  }

  get side() {
    return sideOf(this.#cursorSite() ?? 0);
  }

  nameOf(tooth) {
    return `Tooth ${toothName(tooth, this.numbering)}`;
  }

  get where() {
    return `${this.nameOf(this.tooth)} ${partAt(this.cursor.finding, this.cursor.place).toUpperCase()}`.trim();
  }

  /** Run one command. A prefix lasts for the next command only, and so does a message. */
  run(command) {
    const { prefix } = this;
    this.prefix = { tens: 0, isNegative: false };
    this.message = this.notice = "";
    command(this, prefix);
  }

  edit(change) {
    const before = this.mouth.recordedFlags();
    if (!this.mouth.change(() => change(this.mouth), this.cursor)) return;
    const after = this.mouth.recordedFlags();
    const [on, off] = [namesOnlyIn(after, before), namesOnlyIn(before, after)];
    if (on) this.notice = `${on}: recorded, so no mark means none.`;
    if (off) this.notice = `${off}: no longer recorded.`;
    this.onChange();
  }

  digit(digit, { tens, isNegative }) {
    const { finding, place, isPastEnd } = this.cursor;
    const { label, min, max } = FINDINGS[finding];
    const value = (isNegative ? -1 : 1) * (10 * tens + digit) + 0;
    if (isPastEnd) {
      this.message = "That was the last site of the path. Choose a site or another row to go on.";
    } else if (value < min || value > max) {
      this.message = `${this.where}: ${value} was not entered. The ${label} is from ${min} to ${max}.`;
    } else if (this.#admits(finding, place)) {
      this.edit((mouth) => mouth.set(finding, place, value));
      this.advance();
      this.justProbed = FINDINGS[finding].per === "site" ? place : null;
    }
  }

  /** Mark or unmark a site or, with a tooth's flag, a tooth. */
  flag(flag, place = this.justProbed ?? this.#cursorSite()) {
    if (place === null) {
      this.message = "Choose a site first.";
    } else if (this.#admits(flag, place)) {
      this.edit((mouth) => mouth.toggle(flag, place));
    }
  }

  record(finding, place, value) {
    if (this.#admits(finding, place)) this.edit((mouth) => mouth.set(finding, place, value));
  }

  setStatus(tooth, status) {
    const hadReadings = this.mouth.hasReadings(tooth);
    this.edit((mouth) => mouth.setStatus(tooth, status));
    if (hadReadings && !this.mouth.isInMouth(tooth)) {
      this.message = `${this.nameOf(tooth)} had readings, now left out. Undo brings them back.`;
    }
    if (tooth === this.tooth && !this.mouth.canBeProbed(tooth)) this.advance();
  }

  toggleStatus(status) {
    this.setStatus(this.tooth, this.mouth.status(this.tooth) === status ? STATUS.present : status);
  }

  setUnexamined(teeth, status) {
    const unexamined = this.mouth.unexaminedTeeth().filter((tooth) => teeth.includes(tooth));
    this.edit((mouth) => unexamined.forEach((tooth) => mouth.setStatus(tooth, status)));
    if (!this.mouth.canBeProbed(this.tooth)) this.advance();
  }

  moveTo(finding, place) {
    this.cursor = { finding, place, isPastEnd: false };
    this.justProbed = null;
  }

  /** Go to a tooth's first place on the path, on the given side if the finding is by site. */
  enterTooth(finding, tooth, side) {
    const isOnSide = (place) => !side || FINDINGS[finding].per !== "site" || sideOf(place) === side;
    const place = pathOf(finding).find((other) => toothAt(finding, other) === tooth && isOnSide(other));
    if (place !== undefined) this.moveTo(finding, place);
    return place !== undefined;
  }

  advance({ toNextTooth = false } = {}) {
    const { finding, place } = this.cursor;
    const ahead = this.#path.slice(this.#path.indexOf(place) + 1);
    const next = ahead.find((other) => this.#isOpen(other) && !(toNextTooth && toothAt(finding, other) === this.tooth));
    this.moveTo(finding, next ?? place);
    this.cursor.isPastEnd = next === undefined;
  }

  /** Go on after the last depth there is, so that the next digit overwrites nothing. */
  resume() {
    const last = pathOf("pd_mm").findLast(this.mouth.isProbed);
    if (last === undefined) return;
    this.moveTo("pd_mm", last);
    this.advance();
  }

  backspace() {
    const { finding, place, isPastEnd } = this.cursor;
    const behind = this.#path.slice(0, this.#path.indexOf(place) + (isPastEnd ? 1 : 0));
    const previous = behind.findLast((other) => this.#isOpen(other));
    if (previous === undefined) return;
    this.edit((mouth) => mouth.set(finding, previous, null));
    this.moveTo(finding, previous);
  }

  /** Go to another finding at the same place, or to its start once a path has been finished. */
  switchRow(finding) {
    const { cursor, tooth } = this;
    if (cursor.isPastEnd) return this.#startRow(finding);
    if (FINDINGS[finding].per === FINDINGS[cursor.finding].per) return this.moveTo(finding, cursor.place);
    if (!this.enterTooth(finding, tooth)) this.#startRow(finding);
  }

  travel(direction) {
    const cursor = this.mouth[direction](this.cursor);
    if (!cursor) return;
    this.cursor = cursor;
    this.justProbed = null;
    this.onChange();
  }

  #startRow(finding) {
    this.moveTo(finding, pathOf(finding)[0]);
    if (!this.#isOpen(this.cursor.place)) this.advance();
  }

  #cursorSite() {
    return FINDINGS[this.cursor.finding].per === "site" ? this.cursor.place : null;
  }

  #isOpen(place, finding = this.cursor.finding) {
    const tooth = toothAt(finding, place);
    return this.mouth.status(tooth) === STATUS.unexamined || this.mouth.canHave(finding, tooth);
  }

  #admits(finding, place) {
    if (this.#isOpen(place, finding)) return true;
    const tooth = toothAt(finding, place);
    const status = CHART.statuses[this.mouth.status(tooth)];
    this.message = `${this.nameOf(tooth)} is marked ${status}, so nothing was entered. Click it to change that.`;
    return false;
  }
}

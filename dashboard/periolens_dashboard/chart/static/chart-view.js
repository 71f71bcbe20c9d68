// One chart on the page: it joins the grid, the bars and the panels to the keys and clicks.

import { CHART, archOf } from "./anatomy.js";
import { ARROWS, stepFrom } from "./arrows.js";
import { prompts, toolbar } from "./bars.js";
import { button, element, live, refreshAll } from "./dom.js";
import { fillPanel } from "./fill-panel.js";
import { Grid } from "./grid.js";
import { helpPanel } from "./help-panel.js";
import { Keyboard } from "./keyboard.js";
import { COMMANDS } from "./keys.js";
import { pad } from "./pad.js";
import { IS_TOUCH, preferences } from "./preferences.js";
import { riskPanel } from "./risk-panel.js";
import { toothPanel } from "./tooth-panel.js";
import { viewPanel } from "./view-panel.js";

const PANELS = { tooth: toothPanel, risk: riskPanel, fill: fillPanel, view: viewPanel, help: helpPanel };

export class ChartView {
  panelName = null;
  #panel = Object.assign(element("div", "panel"), { hidden: true, role: "dialog" });
  #grid = new Grid(this);

  /** `sheet` is the exam being shown: its `data`, `mouth`, `entry` and `saving`. */
  constructor(parent, sheet) {
    this.sheet = sheet;
    this.root = Object.assign(element("div", "chart"), { role: "group", ariaLabel: "Periodontal chart" });
    for (const name of ["margin", "pocket", "bop", "sup", "plaque", "calculus"]) {
      this.root.style.setProperty(`--${name}`, CHART.palette[name]);
    }
    const { upper, lower } = this.#grid.arches;
    if (sheet.data.editable || sheet.data.kept) {
      this.root.append(toolbar(this), upper, prompts(this), lower, pad(this), this.#panel);
      Object.assign(this.root, { role: "application", tabIndex: 0 });
      this.keyboard = new Keyboard(this.root, { press: (key) => this.press(key), leave: () => this.sheet.flush() });
      // After a click on a button, Enter and Space are the chart's again.
      this.root.addEventListener("click", (event) => event.detail && event.target.closest("button") && this.keyboard.engage());
    } else {
      this.root.append(upper, lower);
    }
    parent.append(element("div", "frame", this.root));
  }

  get data() { return this.sheet.data; }
  get mouth() { return this.sheet.mouth; }
  get entry() { return this.sheet.entry; }
  get numbering() { return this.data.kept ? preferences.numbering : this.data.numbering; }
  /** Without a cursor to move, the keyboard reaches a tooth by its number. */
  get hasToothButtons() { return !this.data.editable && Boolean(this.data.clickable || this.data.kept); }

  show(sheet) {
    if (sheet !== this.sheet) this.closePanel();
    this.sheet = sheet;
    sheet.onUpdate = () => this.draw();
    this.draw();
  }

  draw() {
    this.entry.numbering = this.numbering;
    for (const style of ["editable", "kept", "clickable"]) this.root.classList.toggle(style, Boolean(this.data[style]));
    for (const [arch, holder] of Object.entries(this.#grid.arches)) holder.hidden = (this.data.arch ?? arch) !== arch;
    this.#grid.draw();
    refreshAll(this.root);
  }

  run(command) {
    const { numbering } = this;
    this.entry.run(command);
    if (numbering !== this.numbering) this.sheet.announce();
    this.draw();
  }

  say(message) {
    this.run((entry) => (entry.message = message));
  }

  press(key) {
    if (key === "?") return this.togglePanel("help");
    if (key === "Escape") return this.run(() => this.closePanel());
    if (!this.data.editable) return;
    if (key === "t") return this.togglePanel("tooth", this.entry.tooth);
    const command = key in ARROWS ? this.#arrow(ARROWS[key]) : COMMANDS.get(key);
    if (!command) return;
    if (!["undo", "redo"].includes(key)) this.closePanel();
    this.run(command);
    requestAnimationFrame(() => this.root.querySelector(".cursor")?.scrollIntoView({ block: "nearest" }));
  }

  #arrow(direction) {
    const next = stepFrom(this.entry.cursor, direction, this.#grid.typedLines);
    return (entry) => next && entry.moveTo(...next);
  }

  clickCell(row, place, tooth, side) {
    if (!this.data.editable || !(side || row.isTyped)) return this.clickTooth(tooth, "buccal");
    this.closePanel();
    // A finger cannot be sure of so small a cell, so it marks nothing: the pad does that.
    const marks = row.isFlag && !(IS_TOUCH && preferences.pad);
    this.run((entry) => (marks ? entry.flag(row.id, place) : entry.moveTo(row.isTyped ? row.id : "pd_mm", place)));
  }

  clickTooth(tooth, side) {
    if (this.data.clickable) this.sheet.reportClick(tooth);
    if (!this.keyboard) return;
    // The panel would cover the pad, which has its own key for it.
    const staysOnPad = this.data.editable && preferences.pad && this.panelName !== "tooth";
    const { finding } = this.entry.cursor;
    const keepsRow = staysOnPad || finding === "rec_mm";
    this.run((entry) => (keepsRow && entry.enterTooth(finding, tooth, side)) || entry.enterTooth("pd_mm", tooth, side));
    if (!staysOnPad) this.#openPanel("tooth", tooth);
  }

  togglePanel(name, tooth) {
    if (name === this.panelName) return this.run(() => this.closePanel());
    this.#openPanel(name, tooth);
  }

  closePanel() {
    if (this.panelName === null) return;
    this.panelName = null;
    this.#panel.hidden = true;
    this.#panel.replaceChildren();
    this.keyboard.engage();
  }

  #openPanel(name, tooth) {
    const { title, body } = PANELS[name](this, tooth);
    const close = button("✕", () => this.press("Escape"), { name: "Close" });
    this.panelName = name;
    const controls = live(element("fieldset", "", ...body), (set) => (set.disabled = name !== "view" && !this.data.editable));
    this.#panel.replaceChildren(element("header", "", title, close), controls);
    // A tooth's panel lies over the other arch, so that the tooth stays in view.
    const place = name === "tooth" ? `for-${archOf(tooth)}` : "";
    Object.assign(this.#panel, { className: `panel ${name}-panel ${place}`, ariaLabel: title, hidden: false, tabIndex: -1 });
    this.#panel.focus({ preventScroll: true });
    this.draw();
    this.#panel.scrollIntoView({ block: "nearest" });
  }
}

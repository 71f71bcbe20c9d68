// One chart on the page: it joins the grid, the bars and the panels to the keys and clicks.

import { CHART, archOf, sitesOf } from "./anatomy.js";
import { ARROWS, stepFrom } from "./arrows.js";
import { pad, prompts, toolbar } from "./bars.js";
import { button, element, refreshAll } from "./dom.js";
import { fillPanel } from "./fill-panel.js";
import { Grid } from "./grid.js";
import { Keyboard } from "./keyboard.js";
import { COMMANDS } from "./keys.js";
import { pathOf } from "./paths.js";
import { preferences } from "./preferences.js";
import { riskPanel } from "./risk-panel.js";
import { toothPanel } from "./tooth-panel.js";
import { helpPanel, viewPanel } from "./view-panel.js";

const PANELS = { tooth: toothPanel, risk: riskPanel, fill: fillPanel, view: viewPanel, help: helpPanel };

export class ChartView {
  panelName = null;
  #panel = Object.assign(element("div", "panel"), { hidden: true, role: "dialog" });
  #grid = new Grid(this);

  /** `sheet` is the exam being shown: its `data`, `mouth`, `entry` and `saving`. */
  constructor(parent, sheet) {
    this.sheet = sheet;
    this.root = Object.assign(element("div", "chart"), { role: "application", ariaLabel: "Periodontal chart" });
    for (const name of ["margin", "pocket", "bop", "sup", "plaque", "calculus"]) {
      this.root.style.setProperty(`--${name}`, CHART.palette[name]);
    }
    const { upper, lower } = this.#grid.arches;
    if (sheet.data.editable || sheet.data.kept) {
      this.root.append(toolbar(this), upper, prompts(this), lower, pad(this), this.#panel);
      this.root.tabIndex = 0;
      this.keyboard = new Keyboard(this.root, { press: (key) => this.press(key), leave: () => this.sheet.flush() });
      // After a click on a button, Enter and Space are the chart's again.
      this.root.addEventListener("click", (event) => event.detail && event.target.matches("button") && this.keyboard.engage());
    } else {
      this.root.append(upper, lower);
    }
    parent.append(element("div", "frame", this.root));
  }

  get data() { return this.sheet.data; }
  get mouth() { return this.sheet.mouth; }
  get entry() { return this.sheet.entry; }
  get saving() { return this.sheet.saving; }
  get numbering() { return this.data.kept ? preferences.numbering : this.data.numbering; }

  show(sheet) {
    if (sheet !== this.sheet) this.closePanel();
    this.sheet = sheet;
    sheet.onUpdate = () => this.draw();
    this.draw();
  }

  draw() {
    this.entry.numbering = this.numbering;
    for (const style of ["editable", "kept", "clickable"]) this.root.classList.toggle(style, Boolean(this.data[style]));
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
    this.run((entry) => (row.isFlag ? entry.flag(row.id, place) : entry.moveTo(row.isTyped ? row.id : "pd_mm", place)));
  }

  clickTooth(tooth, side) {
    if (this.data.clickable) this.sheet.reportClick(tooth);
    if (!this.data.editable) return;
    const finding = this.entry.cursor.finding === "rec_mm" ? "rec_mm" : "pd_mm";
    const first = pathOf(finding, preferences.path).find((site) => sitesOf(tooth, side).includes(site));
    // The panel would cover the pad, so there the first tap only selects the tooth.
    const opens = !preferences.pad || tooth === this.entry.tooth || this.panelName === "tooth";
    this.run((entry) => entry.moveTo(finding, first));
    if (opens) this.#openPanel("tooth", tooth);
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
    this.#panel.replaceChildren(element("header", "", title, close), ...body);
    // A tooth's panel lies over the other arch, so that the tooth stays in view.
    const place = name === "tooth" ? `for-${archOf(tooth)}` : "";
    Object.assign(this.#panel, { className: `panel ${name}-panel ${place}`, ariaLabel: title, hidden: false, tabIndex: -1 });
    this.#panel.focus({ preventScroll: true });
    this.draw();
    this.#panel.scrollIntoView({ block: "nearest" });
  }
}

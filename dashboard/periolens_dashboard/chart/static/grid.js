// The two arches as rows of cells. A cell's `look` is [text, classes, badge], redrawn if it changes.

import { ARCHES, CHART, NUMBERINGS, capital, describeTooth, isDrawnLeft, placesOf, sitesOf, toothName, widthShare } from "./anatomy.js";
import { asButton, element } from "./dom.js";
import { SITE_ROWS, TOOTH_ROWS, isRowShown } from "./rows.js";
import { Strip } from "./strip.js";

const ROWS = [...TOOTH_ROWS, ...SITE_ROWS];

export class Grid {
  arches = { upper: element("div", "arch upper"), lower: element("div", "arch lower") };
  #layout = "";

  constructor(chart) {
    this.chart = chart;
  }

  draw() {
    const rows = ROWS.filter((row) => isRowShown(row, this.chart));
    const layout = String([...rows.map((row) => row.id), this.chart.hasToothButtons]);
    if (layout !== this.#layout) this.#build(rows);
    this.#layout = layout;
    for (const cell of this.cells) paint(cell);
    for (const strip of this.strips) strip.draw(this.chart);
  }

  /** The typed rows from top to bottom, each with its place in each of the 48 columns. */
  get typedLines() {
    const lines = Object.values(this.arches).flatMap((arch) => [...arch.children]);
    return lines.map((line) => line.typed).filter(Boolean);
  }

  #build(rows) {
    this.cells = [];
    this.strips = [];
    for (const [arch, holder] of Object.entries(this.arches)) {
      const side = (name) => [
        ...rows.filter((row) => SITE_ROWS.includes(row)).map((row) => this.#row(row, arch, name)),
        this.#drawing(arch, name),
      ];
      const perTooth = rows.filter((row) => TOOTH_ROWS.includes(row)).map((row) => this.#row(row, arch));
      const lines = [this.#numbers(arch), ...perTooth, ...side("buccal"), ...side("lingual").reverse()];
      holder.replaceChildren(...(arch === "upper" ? lines : lines.reverse()));
    }
  }

  #line(className, label, arch, cellsOf) {
    const columns = ARCHES[arch].map((tooth) => {
      const column = this.#cell("column", () => ["", this.#toothStyle(tooth)], { holdsCells: true });
      column.append(...cellsOf(tooth));
      column.style.width = `${100 * widthShare(tooth)}%`;
      column.dataset.tooth = tooth + 1;
      return column;
    });
    return element("div", `line ${className}`, element("div", "label", this.#text(label)), element("div", "columns", ...columns));
  }

  #text(text, kind = "") {
    return this.#cell(kind, () => [text(), ""]);
  }

  #cell(kind, look, { onClick, holdsCells = false } = {}) {
    const node = element("div");
    if (onClick) node.onclick = (event) => (event.stopPropagation(), onClick());
    this.cells.push({ node, kind, look, holdsCells });
    return node;
  }

  #toothStyle(tooth) {
    const { data, mouth, entry } = this.chart;
    if (data.hidden.includes(tooth)) return "concealed";
    const isSelected = data.editable && tooth === entry.tooth;
    const styles = { absent: !mouth.canBeProbed(tooth), selected: isSelected, lit: data.teeth.includes(tooth) };
    return Object.keys(styles).filter((style) => styles[style]).join(" ");
  }

  #cursorStyle(finding, place) {
    const { cursor } = this.chart.entry;
    return this.chart.data.editable && cursor.finding === finding && cursor.place === place ? " cursor" : "";
  }

  #row(row, arch, side) {
    const { chart } = this;
    const placesIn = (tooth) => (side ? sitesOf(tooth, side) : [tooth]);
    const cell = (place, tooth) => {
      const look = () => {
        const [text, style, badge] = row.cell(chart, place);
        const isLit = row.id === "pd_mm" && chart.data.sites.includes(place);
        return [text, style + this.#cursorStyle(row.id, place) + (isLit ? " lit" : ""), badge];
      };
      const node = this.#cell("cell", look, { onClick: () => chart.clickCell(row, place, tooth, side) });
      if (side) node.dataset.site = CHART.sites[place % 6];
      return node;
    };
    const label = () => row.labelIn?.(chart) ?? row.label;
    const className = row.id + (row.isFlag ? " flags" : "") + (side ? " by-site" : " by-tooth");
    const line = this.#line(className, label, arch, (tooth) => placesIn(tooth).map((place) => cell(place, tooth)));
    line.firstChild.title = row.title ?? "";
    const inColumns = (tooth) => (side ? placesIn(tooth) : [tooth, tooth, tooth]);
    if (row.isTyped) line.typed = { finding: row.id, places: ARCHES[arch].flatMap(inColumns) };
    return line;
  }

  #numbers(arch) {
    const { chart } = this;
    return this.#line("numbers", () => `${capital(arch)} · ${NUMBERINGS[chart.numbering]}`, arch, (tooth) => {
      const look = () => {
        const note = chart.mouth.values.note[tooth];
        const title = [describeTooth(tooth), CHART.statuses[chart.mouth.status(tooth)], note].filter(Boolean).join(" · ");
        return [toothName(tooth, chart.numbering), note ? "noted" : "", { title }];
      };
      const node = this.#cell("cell", look, { onClick: () => chart.clickTooth(tooth, "buccal") });
      return [chart.hasToothButtons ? asButton(node) : node];
    });
  }

  #drawing(arch, side) {
    const { chart } = this;
    const strip = new Strip(arch, side);
    this.strips.push(strip);
    const at = (node, mm) => ((node.style.top = `${100 * strip.share(mm)}%`), node);
    const label = side === "buccal" ? "Buccal" : arch === "upper" ? "Palatal" : "Lingual";
    const line = this.#line(`drawing ${side}`, () => label, arch, (tooth) => {
      const badge = () => [chart.data.badges[tooth]?.text ?? "", "", chart.data.badges[tooth]];
      return [
        ...this.#furcations(tooth, side).map((node) => at(node, CHART.outlines.furcation_mm + 1.5)),
        ...(side === "buccal" ? [at(this.#cell("badge", badge), -4.2)] : []),
      ];
    });
    if (side === "buccal") line.firstChild.append(at(this.#text(() => chart.data.badgeLabel, "badge-label"), -4.2));
    ARCHES[arch].forEach((tooth, index) => (line.lastChild.children[index].onclick = () => chart.clickTooth(tooth, side)));
    line.lastChild.append(strip.svg);
    return line;
  }

  #furcations(tooth, side) {
    const { chart } = this;
    const towardsMidline = isDrawnLeft(tooth) ? 1 : -1;
    const offsets = side === "buccal" ? { b: 0 } : { m: towardsMidline, d: -towardsMidline, l: 0 };
    return Object.entries(offsets).map(([entrance, offset]) => {
      const place = 4 * tooth + CHART.entrances.indexOf(entrance);
      const exists = placesOf("furcation", tooth).includes(place);
      const look = () => {
        const ofTooth = entrance === "b" ? unplacedFurcation(chart.mouth, tooth) : null;
        const grade = ofTooth ?? chart.mouth.get("furcation", place);
        const isAsked = exists && chart.entry.cursor.finding === "furcation";
        const style = grade !== null ? `grade-${Math.round(grade)}` : isAsked ? "asked" : "unseen";
        const title = `Furcation ${grade ?? "not recorded"}${ofTooth === null ? "" : ", the tooth's worst"}`;
        return ["", style + this.#cursorStyle("furcation", place), { title }];
      };
      const node = this.#cell("furcation", look);
      node.style.left = `${50 + 24 * offset}%`;
      return node;
    });
  }
}

/** The grade given for the whole tooth, where no entrance accounts for it. It is what is scored. */
function unplacedFurcation(mouth, tooth) {
  const grade = mouth.get("tooth_furcation", tooth);
  return placesOf("furcation", tooth).some((place) => (mouth.get("furcation", place) ?? -1) >= grade) ? null : grade;
}

function paint(cell) {
  const [text, style, badge] = cell.look();
  const look = `${text}|${style}|${badge?.colour}|${badge?.title}`;
  if (look === cell.painted) return;
  cell.painted = look;
  const { node } = cell;
  node.className = `${cell.kind} ${style}${text.length > 2 && cell.kind === "cell" ? " long" : ""}`;
  if (cell.holdsCells) return;
  node.textContent = text;
  node.title = badge?.title ?? "";
  node.style.backgroundColor = badge?.colour ?? "";
  node.style.color = badge?.text_colour ?? "";
}

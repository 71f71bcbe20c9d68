// The on-screen pad: the cursor's tooth with a large target for each site, and the keys.

import { ARCHES, archOf, partAt, sitesOf } from "./anatomy.js";
import { button, element, live, setText } from "./dom.js";
import { preferences } from "./preferences.js";
import { SITE_ROWS } from "./rows.js";

const ROWS = Object.fromEntries(SITE_ROWS.map((row) => [row.id, row]));

export function pad(chart) {
  const key = (text, name, options) => button(text, () => chart.press(name), options);
  const row = (text, name, finding) => key(text, name, { isPressed: () => chart.entry.cursor.finding === finding });
  // A second tap cancels a lit minus. On a keyboard "− −" steps back, which would clear a reading.
  const isNegative = () => chart.entry.prefix.isNegative;
  const minus = button("−", () => chart.press(isNegative() ? "Backspace" : "-"), { name: "Minus", isPressed: isNegative });
  const keys = element("div", "pad",
    toothKeys(chart),
    element("div", "digits",
      ...[..."0123456789"].map((digit) => key(digit, digit)),
      key("+10", "+", { isPressed: () => chart.entry.prefix.tens }),
      minus,
      key("⌫", "Backspace", { name: "Step back" }),
    ),
    element("div", "words",
      key("Bleeding", "b"), key("Pus", "s"), key("Plaque", "p"), key("Calculus", "c"),
      row("Depth", "d", "pd_mm"), row("Recession", "g", "rec_mm"), row("Mobility", "m", "mobility"),
      row("Furcation", "f", "furcation"), row("GI", "n", "gi"),
      key("Missing", "x"), key("Clear", "Delete"), key("Skip", "Enter"),
    ),
  );
  return live(keys, () => keys.toggleAttribute("hidden", !(preferences.pad && chart.data.editable)));
}

function toothKeys(chart) {
  const beside = (step) => {
    const arch = ARCHES[archOf(chart.entry.tooth)];
    return arch[arch.indexOf(chart.entry.tooth) + step];
  };
  const stepKey = (text, step, name) =>
    button(text, () => chart.clickTooth(beside(step), chart.entry.side), { name, isEnabled: () => beside(step) !== undefined });
  const opener = live(button("", () => chart.press("t")), (key) => setText(key, `${chart.entry.nameOf(chart.entry.tooth)}…`));
  const sideKeys = (side) => element("div", "side", ...[0, 1, 2].map((index) => siteKey(chart, side, index)));
  return element("div", "tooth-keys",
    stepKey("◀", -1, "Tooth to the left"), opener, stepKey("▶", 1, "Tooth to the right"), sideKeys("buccal"), sideKeys("lingual"));
}

function siteKey(chart, side, index) {
  const site = () => sitesOf(chart.entry.tooth, side)[index];
  const finding = () => (chart.entry.cursor.finding === "rec_mm" ? "rec_mm" : "pd_mm");
  const [name, reading, ...flags] = [element("small"), element("b"), element("span"), element("span")];
  const key = button("", () => chart.clickCell(ROWS[finding()], site(), chart.entry.tooth, side));
  key.append(name, reading, element("span", "flags bop", flags[0]), element("span", "flags plaque", flags[1]));
  return live(key, () => {
    const { cursor } = chart.entry;
    const [text, style] = ROWS[finding()].cell(chart, site());
    setText(name, partAt("pd_mm", site()).toUpperCase());
    setText(reading, text);
    reading.className = style;
    ["bop", "plaque"].forEach((id, place) => (flags[place].className = `cell ${ROWS[id].cell(chart, site())[1]}`));
    key.ariaCurrent = String(cursor.finding === finding() && cursor.place === site());
  });
}

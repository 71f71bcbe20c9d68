// Numbering, probing path and rows, and the page of keys and symbols.

import { button, choice, element, field } from "./dom.js";
import { KEY_HELP } from "./keys.js";
import { prefer, preferences } from "./preferences.js";
import { SITE_ROWS, TOOTH_ROWS, isRowShown } from "./rows.js";

const NUMBERINGS = [["universal", "Universal"], ["fdi", "FDI"], ["palmer", "Palmer"]];
const PATHS = [["arches", "Arch by arch"], ["facials", "All buccal sides first"]];

export function viewPanel(chart) {
  const preference = (label, name, options) =>
    choice(label, options, () => preferences[name], (value) => chart.run(() => prefer({ [name]: value })));
  const rowButton = (row) => {
    const toggle = () => prefer({ rows: { ...preferences.rows, [row.id]: !isRowShown(row, chart) } });
    return button(row.label, () => chart.run(toggle), { isPressed: () => isRowShown(row, chart) });
  };
  const canHide = ({ id, label }) => label && id !== "pd_mm" && (id !== "previous" || chart.data.previous);
  return {
    title: "View, remembered in this browser",
    body: [
      ...(chart.data.kept ? [preference("Numbering", "numbering", NUMBERINGS)] : []),
      preference("Probing path", "path", PATHS),
      field("Rows", ...[...SITE_ROWS.toReversed(), ...TOOTH_ROWS].filter(canHide).map(rowButton)),
    ],
  };
}

export function helpPanel() {
  const line = ([keys, effect]) =>
    element("div", "key-help", element("span", "", ...keys.map((key) => element("kbd", "", key))), effect);
  return {
    title: "Keys",
    body: [
      element("div", "fields wide", ...KEY_HELP.map(line)),
      element("p", "",
        "Red is the gum margin, dashed where recession is not measured. Blue is the pocket. Rules are 3 mm apart. ",
        "Depths of 4–5 mm are tinted, and of 6 mm or more filled. Furcation: ○ 1, ◐ 2, ● 3. ",
        "A drop is bleeding, a ring pus, a square plaque, a triangle calculus, a dot none. ",
        "A dashed tooth is not examined; a gold crown is artificial."),
    ],
  };
}

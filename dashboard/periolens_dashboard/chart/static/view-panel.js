// Numbering, probing path and rows.

import { NUMBERINGS } from "./anatomy.js";
import { button, choice, field } from "./dom.js";
import { prefer, preferences } from "./preferences.js";
import { SITE_ROWS, TOOTH_ROWS, isRowShown } from "./rows.js";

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
      ...(chart.data.kept ? [preference("Numbering", "numbering", Object.entries(NUMBERINGS))] : []),
      preference("Probing path", "path", PATHS),
      field("Rows", ...[...SITE_ROWS.toReversed(), ...TOOTH_ROWS].filter(canHide).map(rowButton)),
    ],
  };
}

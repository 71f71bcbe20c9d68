// The keys, and the symbols as the chart draws them.

import { element } from "./dom.js";
import { KEY_HELP } from "./keys.js";

const flag = (row, style) => element("span", `flags ${row}`, element("span", `cell ${style}`));
const sample = (className, text = "") => element("span", className, text);

const symbols = () => [
  [flag("bop", "yes"), "Bleeding"],
  [flag("bop", "second"), "Pus"],
  [flag("plaque", "yes"), "Plaque"],
  [flag("plaque", "second"), "Calculus"],
  [flag("bop", "no"), "Checked, none"],
  [sample("sample blank"), "Not recorded"],
  [sample("sample moderate", "4"), "4–5 mm"],
  [sample("sample deep", "6"), "6 mm or more"],
  [sample("sample assumed", "0"), "Assumed"],
  ...[0, 1, 2, 3].map((grade) => [sample(`furcation grade-${grade}`), `Furcation ${grade}`]),
];

export function helpPanel() {
  const line = ([keys, effect]) =>
    element("div", "key-help", element("span", "", ...keys.map((key) => element("kbd", "", key))), effect);
  return {
    title: "Keys and symbols",
    body: [
      element("div", "fields wide", ...KEY_HELP.map(line)),
      element("div", "symbols", ...symbols().map((parts) => element("span", "", ...parts))),
      element("p", "",
        "The red line is the gum margin, dashed where recession is not measured. The blue band is the pocket. ",
        "Rules are 3 mm apart. A dashed tooth is not examined; a gold crown is artificial."),
    ],
  };
}

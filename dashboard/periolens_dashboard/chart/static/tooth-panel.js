// Everything about one tooth that is not typed at a site.

import { FINDINGS, STATUS, capital, describeTooth, partAt, placesOf } from "./anatomy.js";
import { button, choice, element, field, live, numberField, textInput } from "./dom.js";
import { RESTORATIONS } from "./mouth.js";

const STATUS_NAMES = {
  present: "Present",
  missing: "Missing",
  implant: "Implant",
  root: "Root only",
  pontic: "Bridge pontic",
  denture: "Denture",
  unerupted: "Unerupted",
  unexamined: "Not examined",
};
const ENTRANCE_NAMES = { b: "buccal", m: "mesial", d: "distal", l: "lingual" };
const GRADES = [0, 1, 2, 3].map((grade) => [grade, String(grade)]);

const levels = (finding, names) =>
  Object.entries(names).map(([level, text]) => [FINDINGS[finding].levels.indexOf(level), text]);

export function toothPanel(chart, tooth) {
  const { mouth } = chart;
  const getter = (finding, place = tooth) => () => mouth.get(finding, place);
  const setter = (finding, place = tooth) => (value) => chart.run((entry) => entry.record(finding, place, value));
  const pick = (label, finding, options, place) =>
    choice(label, options, getter(finding, place), setter(finding, place), { clears: true });
  const toggle = (finding) =>
    button(capital(FINDINGS[finding].label), () => chart.run((entry) => entry.flag(finding, tooth)), { isPressed: getter(finding) });
  const amount = (label, finding) =>
    numberField(label, FINDINGS[finding], getter(finding), setter(finding), (text) =>
      chart.say(`${chart.entry.nameOf(tooth)}. ${text}`));
  const shownIf = (isShown, ...fields) =>
    live(element("div", "fields", ...fields), (group) => group.toggleAttribute("hidden", !isShown()));
  const furcation = (place) => pick(`Furcation, ${ENTRANCE_NAMES[partAt("furcation", place)]}`, "furcation", GRADES, place);

  const statuses = Object.entries(STATUS_NAMES).map(([name, text]) => [STATUS[name], text]);
  const note = textInput("Note", () => mouth.values.note[tooth], (text) =>
    chart.run((entry) => entry.edit(() => (mouth.values.note[tooth] = text.toWellFormed()))));
  return {
    title: `${chart.entry.nameOf(tooth)} · ${describeTooth(tooth)}`,
    body: [
      choice("Status", statuses, () => mouth.status(tooth), (status) => chart.run((entry) => entry.setStatus(tooth, status))),
      shownIf(() => mouth.canBeProbed(tooth), field("Has", ...["crown", ...RESTORATIONS].map(toggle))),
      shownIf(
        () => mouth.canBeProbed(tooth),
        pick("Mobility", "mobility", GRADES),
        pick("Gingival index", "gi", GRADES),
        pick("Plaque index", "tooth_plaque", GRADES),
        ...placesOf("furcation", tooth).map(furcation),
        ...(mouth.get("tooth_furcation", tooth) === null ? [] : [pick("Furcation, worst", "tooth_furcation", GRADES)]),
        amount("Bone loss, %", "bone_loss_pct"),
        amount("Vertical defect, mm", "vertical_defect_mm"),
        pick("Abutment of", "abutment", levels("abutment", { fixed: "Bridge", removable: "Denture", no: "None" })),
      ),
      shownIf(
        () => mouth.canHave("loss_reason", tooth),
        pick("Lost to", "loss_reason", levels("loss_reason", { periodontitis: "Periodontitis", other: "Another cause" })),
      ),
      field("Note", note),
    ],
  };
}

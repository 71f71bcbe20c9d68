// The rows of the chart, from the outer edge towards the drawing, and what their cells show.

import { toothAt } from "./anatomy.js";
import { preferences } from "./preferences.js";

const number = (value) => (value === null ? "" : String(Math.round(value * 10) / 10).replace("-", "−"));
const reading = (finding, style) => ({ mouth }, place) => {
  const value = mouth.get(finding, place);
  return [number(value), style(value, mouth, place)];
};
const assumed = (mouth, site) => (mouth.get("rec_assumed", site) ? "assumed" : "");
const graded = (value) => (value >= 2 ? "raised" : "");
const depthStyle = (depth) => (depth >= 6 ? "deep" : depth >= 4 ? "moderate" : "");

const flag = (finding) => ({ mouth }, site) => {
  const ofTooth = finding === "plaque" ? mouth.get("tooth_plaque", toothAt(finding, site)) : null;
  const value = mouth.get(finding, site) ?? ofTooth;
  return [value > 1 ? number(value) : "", value === null ? "" : value ? "yes" : "no"];
};

// A click moves the cursor to a typed row, and toggles a flag. A rare row waits for its first value.
export const TOOTH_ROWS = [
  { id: "bone_loss_pct", label: "Bone loss %", isRare: true, cell: reading("bone_loss_pct", () => "") },
  { id: "mobility", label: "Mobility", isTyped: true, cell: reading("mobility", graded) },
  { id: "gi", label: "Gingival index", isTyped: true, cell: reading("gi", graded) },
];

export const SITE_ROWS = [
  { id: "calculus", label: "Calculus", isFlag: true, isRare: true, cell: flag("calculus") },
  { id: "plaque", label: "Plaque", isFlag: true, cell: flag("plaque") },
  { id: "sup", label: "Pus", isFlag: true, isRare: true, cell: flag("sup") },
  { id: "bop", label: "Bleeding", isFlag: true, cell: flag("bop") },
  {
    id: "cal_mm",
    label: "Attach. loss",
    title: "Attachment loss: depth + recession, in mm",
    cell: ({ mouth }, site) => [number(mouth.attachmentLoss(site)), assumed(mouth, site)],
  },
  {
    id: "rec_mm",
    label: "Recession",
    title: "In mm: positive where the root is exposed, negative where the margin is above the CEJ",
    isTyped: true,
    cell: reading("rec_mm", (_, mouth, site) => assumed(mouth, site)),
  },
  { id: "previous", label: "Last depth", cell: ({ data }, site) => [number(data.previous[site]), ""] },
  { id: "pd_mm", label: "Depth", title: "Probing depth, in mm", isTyped: true, cell: reading("pd_mm", depthStyle) },
  {
    id: "siteBadges",
    cell: ({ data }, site) => [data.siteBadges[site]?.text ?? "", "", data.siteBadges[site]],
  },
];

export function isRowShown({ id, isRare }, { data, mouth, entry }) {
  if (id === "siteBadges") return Object.keys(data.siteBadges).length > 0;
  if (id === "previous") return Boolean(data.previous) && preferences.rows.previous !== false;
  if (data.editable && id === entry.cursor.finding) return true;
  if (data.rows) return data.rows.includes(id);
  const standIn = { cal_mm: "rec_mm", plaque: "tooth_plaque" }[id] ?? id;
  const isWanted = () => (data.editable && !isRare) || mouth.isRecorded(id) || mouth.isRecorded(standIn);
  return id === "pd_mm" || ((data.editable ? preferences.rows[id] : null) ?? isWanted());
}

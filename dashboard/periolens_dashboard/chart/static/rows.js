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

// Two flags share a row, so that the chart keeps its height when the first pus is marked.
const flags = (finding, second) => ({ mouth }, site) => {
  const ofTooth = finding === "plaque" ? mouth.get("tooth_plaque", toothAt(finding, site)) : null;
  const value = mouth.get(finding, site) ?? ofTooth;
  return [value > 1 ? number(value) : "", (value === null ? "" : value ? "yes" : "no") + (mouth.get(second, site) ? " second" : "")];
};

// A click moves the cursor to a typed row, and toggles a flag. A rare row waits for its first value.
export const TOOTH_ROWS = [
  { id: "bone_loss_pct", label: "Bone loss %", isRare: true, cell: reading("bone_loss_pct", () => "") },
  { id: "mobility", label: "Mobility", isTyped: true, cell: reading("mobility", graded) },
  { id: "gi", label: "Gingival index", isTyped: true, cell: reading("gi", graded) },
];

export const SITE_ROWS = [
  {
    id: "plaque",
    label: "Plaque, calculus",
    title: "A square is plaque and a triangle calculus",
    alsoShows: ["tooth_plaque", "calculus"],
    isFlag: true,
    cell: flags("plaque", "calculus"),
  },
  {
    id: "bop",
    label: "Bleeding, pus",
    title: "A drop is bleeding and a ring pus",
    alsoShows: ["sup"],
    isFlag: true,
    cell: flags("bop", "sup"),
  },
  {
    id: "cal_mm",
    label: "Attachment loss",
    alsoShows: ["rec_mm"],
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

export function isRowShown({ id, isRare, alsoShows = [] }, { data, mouth, entry }) {
  if (id === "siteBadges") return Object.keys(data.siteBadges).length > 0;
  if (id === "previous") return Boolean(data.previous) && preferences.rows.previous !== false;
  if (data.editable && id === entry.cursor.finding) return true;
  if (data.rows) return data.rows.includes(id);
  const isWanted = () => (data.editable && !isRare) || [id, ...alsoShows].some((name) => mouth.isRecorded(name));
  return id === "pd_mm" || ((data.editable ? preferences.rows[id] : null) ?? isWanted());
}

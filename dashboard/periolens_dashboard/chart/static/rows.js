// The rows of the chart, from the outer edge towards the drawing, and what their cells show.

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
// The label names the second only once it is recorded: until then a dot says nothing of it.
const flags = (id, label, second, secondLabel) => ({
  id,
  label,
  labelIn: ({ mouth }) => (mouth.isRecorded(second) ? `${label}, ${secondLabel}` : label),
  alsoShows: [second],
  isFlag: true,
  cell({ mouth }, site) {
    const value = mouth.get(id, site);
    return [value > 1 ? number(value) : "", (value === null ? "" : value ? "yes" : "no") + (mouth.get(second, site) ? " second" : "")];
  },
});

// A click moves the cursor to a typed row, and toggles a flag. A rare row waits for its first value.
export const TOOTH_ROWS = [
  { id: "bone_loss_pct", label: "Bone loss %", isRare: true, cell: reading("bone_loss_pct", () => "") },
  { id: "tooth_plaque", label: "Plaque index", isRare: true, cell: reading("tooth_plaque", graded) },
  { id: "mobility", label: "Mobility", isTyped: true, cell: reading("mobility", graded) },
  { id: "gi", label: "Gingival index", isTyped: true, cell: reading("gi", graded) },
];

export const SITE_ROWS = [
  flags("plaque", "Plaque", "calculus", "calculus"),
  flags("bop", "Bleeding", "sup", "pus"),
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
    labelIn: ({ data }) => data.siteBadgeLabel,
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

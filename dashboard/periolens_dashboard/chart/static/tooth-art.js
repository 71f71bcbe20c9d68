// One tooth as SVG, in mm: x grows mesially and y towards the apex. Only our own constants go in.

import { CHART, outlineOf } from "./anatomy.js";

const path = (className, d) => (d ? `<path class="${className}" d="${d}"/>` : "");
const spot = (className, x, y) => `<ellipse class="${className}" cx="${x}" cy="${y}" rx="1.1" ry="1.4"/>`;
const SPOTS = {
  coronal_decay: ["decay", -1.3, -4],
  coronal_filling: ["filling", 1.3, -4],
  root_decay: ["decay", -0.9, 2.2],
  root_filling: ["filling", 0.9, 2.2],
};

export function toothArt(mouth, tooth, side) {
  const outline = outlineOf(tooth);
  const status = CHART.statuses[mouth.status(tooth)];
  const edge = outline.width / 2;
  const isMade = mouth.get("crown", tooth) || ["implant", "pontic", "denture"].includes(status);
  const roots = path("root back", outline.back_root) + path("root", outline.root);
  const crown = path(isMade ? "crown made" : "crown", outline.crown) + path("grooves", outline.grooves);
  const connector = path("connector", `M${-edge - 2.6} -4.4H${edge + 2.6}`);
  const clasp = path("clasp", `M${-edge} -5Q0 0 ${edge} -3.5`);
  const abutment = FIXINGS[CHART.findings.abutment.levels[mouth.get("abutment", tooth)]];
  const body = {
    missing: roots + crown + path("cross", "M-2.4 -1L2.4 6M2.4 -1L-2.4 6"),
    implant: path("fixture", CHART.outlines.implant) + crown,
    root: roots,
    pontic: connector + crown,
    denture: path("base", `M${-edge - 1.5} -2H${edge + 1.5}V3Q0 6.5 ${-edge - 1.5} 3Z`) + crown,
    unerupted: `<g transform="translate(0 7) scale(.8 .6)">${roots + crown}</g>`,
  }[status] ?? roots + crown;
  // The buccal crown carries the badge, so decay and fillings go on the other one.
  const spots = Object.entries(SPOTS).filter(([name]) => side === "lingual" && mouth.get(name, tooth));
  return `<g class="${status}">${abutment === "connector" ? connector : ""}${body}${abutment === "clasp" ? clasp : ""}
    ${spots.map(([, place]) => spot(...place)).join("")}</g>`;
}

const FIXINGS = { yes: "connector", fixed: "connector", removable: "clasp" };

// Teeth and sites. A place is an index into a finding's flat list: tooth × size + part.

export const CHART = await (await fetch(new URL("chart.json", import.meta.url))).json();
export const FINDINGS = CHART.findings;
export const STATUS = Object.fromEntries(CHART.statuses.map((name, code) => [name, code]));
export const TEETH = [...Array(32).keys()];
export const ARCHES = {
  upper: CHART.upper_arch.map((number) => number - 1),
  lower: CHART.lower_arch.map((number) => number - 1),
};

export const SITE_FLAG_NAMES = { bop: "Bleeding", sup: "Pus", plaque: "Plaque", calculus: "Calculus" };
export const NUMBERINGS = { universal: "Universal", fdi: "FDI", palmer: "Palmer" };

const PARTS = { site: CHART.sites, entrance: CHART.entrances, tooth: [""] };
const QUADRANTS = ["UR", "UL", "LL", "LR"];

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const sizeOf = (finding) => PARTS[FINDINGS[finding].per].length;
export const toothAt = (finding, place) => Math.floor(place / sizeOf(finding));
export const partAt = (finding, place) => PARTS[FINDINGS[finding].per][place % sizeOf(finding)];
export const archOf = (tooth) => (tooth < 16 ? "upper" : "lower");
export const sideOf = (site) => (site % 6 < 3 ? "buccal" : "lingual");
export const positionOf = (tooth) => CHART.fdi[tooth] % 10;
export const outlineOf = (tooth) => CHART.outlines[archOf(tooth)][positionOf(tooth) - 1];
export const isDrawnLeft = (tooth) => tooth < 8 || tooth >= 24;

export function toothName(tooth, numbering) {
  if (numbering === "palmer") return QUADRANTS[Math.floor(tooth / 8)] + positionOf(tooth);
  return String(numbering === "fdi" ? CHART.fdi[tooth] : tooth + 1);
}

export function describeTooth(tooth) {
  return `${archOf(tooth)} ${isDrawnLeft(tooth) ? "right" : "left"} ${outlineOf(tooth).name}`;
}

/** One side's three sites from left to right on the screen. Mesial faces the midline. */
export function sitesOf(tooth, side) {
  const mesial = tooth * 6 + (side === "buccal" ? 0 : 3);
  const sites = [mesial, mesial + 1, mesial + 2];
  return isDrawnLeft(tooth) ? sites.reverse() : sites;
}

/** The places where a tooth can have a finding. */
export function placesOf(finding, tooth) {
  const { per } = FINDINGS[finding];
  const parts = per === "entrance" ? CHART.furcation_entrances[tooth] : PARTS[per];
  return parts.map((part) => tooth * sizeOf(finding) + PARTS[per].indexOf(part));
}

// Molars get more room than incisors. Both arches share the widths, so that opposing teeth align.
const WIDTHS = [53, 50, 53, 53, 53, 69, 66, 61];
const ARCH_WIDTH = 2 * WIDTHS.reduce((sum, width) => sum + width);
export const widthShare = (tooth) => WIDTHS[positionOf(tooth) - 1] / ARCH_WIDTH;

// The order in which the cursor visits a finding's places.

import { ARCHES, FINDINGS, TEETH, placesOf, sitesOf } from "./anatomy.js";
import { preferences } from "./preferences.js";

const rightwards = (arch, side) => ARCHES[arch].flatMap((tooth) => sitesOf(tooth, side));
const leftwards = (arch, side) => rightwards(arch, side).reverse();

const SITE_PATHS = {
  arches: [
    rightwards("upper", "buccal"),
    leftwards("upper", "lingual"),
    rightwards("lower", "buccal"),
    leftwards("lower", "lingual"),
  ].flat(),
  facials: [
    rightwards("upper", "buccal"),
    leftwards("lower", "buccal"),
    rightwards("lower", "lingual"),
    leftwards("upper", "lingual"),
  ].flat(),
};

export function pathOf(finding) {
  if (FINDINGS[finding].per === "site") return SITE_PATHS[preferences.path];
  return TEETH.flatMap((tooth) => placesOf(finding, tooth));
}

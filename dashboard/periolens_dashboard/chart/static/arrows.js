// Arrow keys move over the screen, where auto-advance follows the probing path.

import { toothAt } from "./anatomy.js";
import { pathOf } from "./paths.js";

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The [finding, place] one step from the cursor among `lines`, or null at the edge. */
export function stepFrom({ finding, place }, [across, down], lines) {
  const row = lines.findIndex((line) => line.finding === finding && line.places.includes(place));
  if (row < 0) return betweenEntrances(place, across, down);
  const { places } = lines[row];
  const column = across > 0 ? places.lastIndexOf(place) : places.indexOf(place);
  const next = lines[row + down]?.places[column + across];
  return next === undefined ? null : [lines[row + down].finding, next];
}

// Furcations are on the drawing, and have no row.
function betweenEntrances(place, across, down) {
  const tooth = toothAt("furcation", place);
  if (down) return ["pd_mm", 6 * tooth + 1];
  const path = pathOf("furcation");
  const next = path[path.indexOf(place) + (tooth < 16 ? across : -across)];
  return next === undefined ? null : ["furcation", next];
}

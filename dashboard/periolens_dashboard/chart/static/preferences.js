// How this browser likes its chart. Nothing here is about a patient.

const KEY = "periolens.preferences";

export const preferences = {
  numbering: "universal",
  path: "arches",
  pad: matchMedia("(pointer: coarse)").matches,
  rows: {},
  ...JSON.parse(localStorage.getItem(KEY)),
};

export function prefer(changes) {
  localStorage.setItem(KEY, JSON.stringify(Object.assign(preferences, changes)));
}

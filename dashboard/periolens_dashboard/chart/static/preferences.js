// How this browser likes its chart. Nothing here is about a patient.

const KEY = "periolens.preferences";
export const IS_TOUCH = matchMedia("(pointer: coarse)").matches;

export const preferences = {
  numbering: "universal",
  path: "arches",
  pad: IS_TOUCH,
  rows: {},
  ...JSON.parse(localStorage.getItem(KEY)),
};

export function prefer(changes) {
  localStorage.setItem(KEY, JSON.stringify(Object.assign(preferences, changes)));
}

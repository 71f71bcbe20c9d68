// Many sites at once. Depths are never filled in, and filled recession is marked as assumed.

import { ARCHES, FINDINGS, SITE_FLAG_NAMES, STATUS, TEETH, archOf, placesOf, sideOf } from "./anatomy.js";
import { button, choice, element, field } from "./dom.js";
import { RESTORATIONS } from "./mouth.js";

const SCOPES = [["mouth", "Whole mouth"], ["arch", "This arch"], ["row", "This row"]];

export function fillPanel(chart) {
  const { mouth, entry } = chart;
  let scope = "mouth";

  function placesInScope(finding) {
    const teeth = scope === "mouth" ? TEETH : ARCHES[archOf(entry.tooth)];
    const places = teeth.filter(mouth.isInMouth).flatMap((tooth) => placesOf(finding, tooth));
    if (FINDINGS[finding].per !== "site") return places;
    return places.filter((site) => mouth.isProbed(site) && (scope !== "row" || sideOf(site) === entry.side));
  }

  const fill = (text, findings, write) =>
    button(text, () => chart.run(() => {
      if (!findings.some((finding) => placesInScope(finding).length)) {
        entry.message = "Nothing was filled: this applies to the teeth and sites examined so far.";
      }
      entry.edit(() => findings.forEach((finding) => placesInScope(finding).forEach((place) => write(finding, place))));
    }));
  const marked = (flag, place) => mouth.get(flag, place) || mouth.set(flag, place, 1);
  const cleared = (flag, place) => (mouth.checkNone(flag), mouth.set(flag, place, 0));
  const blanks = (value) => (finding, place) => mouth.get(finding, place) ?? mouth.set(finding, place, value);
  const onNaturalTeeth = (write) => (finding, place) => mouth.status(place) === STATUS.present && write(finding, place);
  const assume = (mm) => (finding, site) => {
    if (mouth.attachmentLoss(site) !== null && !mouth.get("rec_assumed", site)) return;
    mouth.set(finding, site, mm);
    if (mm !== null) mouth.set("rec_assumed", site, 1);
  };
  const forget = (findings) =>
    button("Not recorded", () => chart.run(() => entry.edit(() => findings.forEach((finding) => mouth.forget(finding)))), {
      isShown: () => scope === "mouth",
      isPressed: () => !findings.some((finding) => mouth.isRecorded(finding)),
    });
  const flagField = ([flag, label]) =>
    field(label, fill("Everywhere", [flag], marked), fill("Checked, none", [flag], cleared), forget([flag]));
  const restField = (label, findings) =>
    field(label, fill("None on the rest", findings, onNaturalTeeth(blanks(0))), forget(findings));

  return {
    title: "Fill the sites probed",
    body: [
      choice("In", SCOPES, () => scope, (chosen) => chart.run(() => (scope = chosen))),
      element("div", "fields wide",
        ...Object.entries(SITE_FLAG_NAMES).map(flagField),
        restField("Crowns", ["crown"]),
        restField("Abutments", ["abutment"]),
        restField("Decay, fillings", RESTORATIONS),
        field("Blank gingival index", ...[0, 1, 2, 3].map((grade) => fill(String(grade), ["gi"], blanks(grade)))),
        field("Blank mobility", fill("0", ["mobility"], blanks(0))),
        field("Blank furcations", fill("0", ["furcation"], blanks(0))),
        field("Assume recession", ...[0, 1, 2].map((mm) => fill(`${mm} mm`, ["rec_mm"], assume(mm))), fill("Remove", ["rec_mm"], assume(null))),
      ),
      element("p", "", "Assumed recession goes to blank sites only. It is shown in italics, and what rests on it is marked as assumed."),
    ],
  };
}

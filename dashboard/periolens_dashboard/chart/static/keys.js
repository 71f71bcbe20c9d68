// The keys. The on-screen pad presses the same ones.

import { STATUS, TEETH } from "./anatomy.js";

const digit = (value) => [String(value), (entry, prefix) => entry.digit(value, prefix)];
const flag = (name) => (entry) => entry.flag(name);
const row = (finding) => (entry) => entry.switchRow(finding);
const otherRow = (entry) => entry.switchRow(entry.cursor.finding === "pd_mm" ? "rec_mm" : "pd_mm");

export const COMMANDS = new Map([
  ...[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(digit),
  ["+", (entry, prefix) => (entry.prefix = { ...prefix, tens: prefix.tens + 1 })],
  ["-", (entry, prefix) => (prefix.isNegative ? entry.backspace() : (entry.prefix = { ...prefix, isNegative: true }))],
  ["Enter", (entry, { tens, isNegative }) =>
    isNegative ? entry.toggleStatus(STATUS.missing) : entry.advance({ toNextTooth: tens > 0 })],
  ["Backspace", (entry, { tens, isNegative }) => tens || isNegative || entry.backspace()],
  ["Delete", (entry) => entry.record(entry.cursor.finding, entry.cursor.place, null)],
  ["b", flag("bop")], [" ", flag("bop")], ["*", flag("bop")],
  ["p", flag("plaque")], ["/", flag("plaque")],
  ["s", flag("sup")],
  ["c", flag("calculus")],
  [".", otherRow], [",", otherRow],
  ["d", row("pd_mm")],
  ["g", row("rec_mm")],
  ["m", row("mobility")],
  ["f", row("furcation")],
  ["n", row("gi")],
  ["x", (entry) => entry.toggleStatus(STATUS.missing)],
  ["i", (entry) => entry.toggleStatus(STATUS.implant)],
  ["k", (entry) => entry.flag("crown", entry.tooth)],
  ["a", (entry) => entry.setUnexamined(TEETH, STATUS.present)],
  ["undo", (entry) => entry.travel("undo")],
  ["redo", (entry) => entry.travel("redo")],
]);

export const KEY_HELP = [
  [["0–9"], "Enter a reading and move on"],
  [["+"], "Add ten to the next digit: + 2 is 12"],
  [["−"], "Margin above the CEJ: − 2 is −2"],
  [["B", "S", "P", "C"], "Bleeding, pus, plaque, calculus at the site just probed"],
  [["Backspace"], "Step back and clear"],
  [["Delete"], "Clear this site"],
  [["Enter"], "Skip this site; after +, the tooth"],
  [["←", "↑", "↓", "→"], "Move"],
  [["D", "G"], "Depth, gum recession"],
  [["M", "F", "N"], "Mobility, furcation, gingival index"],
  [["X", "I", "K"], "Missing, implant, crown"],
  [["T"], "All about this tooth"],
  [["A"], "All the rest are present"],
  [["Ctrl Z", "Ctrl Y"], "Undo, redo"],
  [["*", "/"], "Number pad: bleeding, plaque"],
  [["."], "Number pad: depth or recession"],
  [["− −", "− Enter"], "Number pad: step back, missing"],
];

/** The name of the key pressed, or null if it is the browser's to handle. */
export function keyName({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!key || altKey) return null;
  const name = key.length === 1 ? key.toLowerCase() : key;
  if (ctrlKey || metaKey) return { z: shiftKey ? "redo" : "undo", y: "redo" }[name] ?? null;
  // With Num Lock off the pad would move the cursor, and readings would be lost unseen.
  if (code === "NumpadDecimal") return ".";
  if (/^Numpad\d$/.test(code)) return code.at(-1);
  return key.length === 1 || /^(Arrow|Enter|Backspace|Delete|Escape)/.test(key) ? name : null;
}

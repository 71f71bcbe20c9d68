// The toolbar above the chart, the prompts between the arches, and the on-screen pad.

import { FINDINGS, STATUS, TEETH, positionOf } from "./anatomy.js";
import { button, element, live, liveText, setText } from "./dom.js";
import { prefer, preferences } from "./preferences.js";

const THIRD_MOLARS = TEETH.filter((tooth) => positionOf(tooth) === 8);
const RECORDED_OR_NOT = { bop: "Bleeding", plaque: "Plaque", crown: "Crowns" };

export function toolbar(chart) {
  const isShown = () => chart.data.editable;
  const opens = (text, panel, name) =>
    button(text, () => chart.togglePanel(panel), { name, isShown, isPressed: () => chart.panelName === panel });
  const saving = live(element("span"), (span) => {
    const { style, text } = chart.saving;
    span.className = `saving ${style}`;
    setText(span, text);
  });
  saving.role = "status";
  return element("div", "bar toolbar",
    element("div", "heading",
      liveText("title", () => chart.data.title ?? ""),
      element("span", "standing", liveText("subtitle", () => chart.data.subtitle ?? ""), saving),
    ),
    opens("Risk factors", "risk"),
    opens("Fill", "fill"),
    button("View", () => chart.togglePanel("view"), { isPressed: () => chart.panelName === "view" }),
    button("Pad", () => chart.run(() => prefer({ pad: !preferences.pad })), { isShown, isPressed: () => preferences.pad }),
    button("↶", () => chart.press("undo"), { name: "Undo", isShown, isEnabled: () => chart.mouth.canUndo() }),
    button("↷", () => chart.press("redo"), { name: "Redo", isShown, isEnabled: () => chart.mouth.canRedo() }),
    opens("?", "help", "Keys"),
  );
}

export function prompts(chart) {
  const unexamined = () => chart.mouth.unexaminedTeeth();
  const declare = (text, teeth, status, isShown) =>
    button(text, () => chart.run((entry) => entry.setUnexamined(teeth, status)), { isShown });
  const isRecorded = (flag) => chart.mouth.isRecorded(flag) || (flag === "plaque" && chart.mouth.isRecorded("tooth_plaque"));
  const isOpen = (flag) => unexamined().length < 32 && !isRecorded(flag);
  const none = ([flag, label]) =>
    button(`${label}: none`, () => chart.run((entry) => entry.edit((mouth) => mouth.checkNone(flag))), {
      name: `${label}: checked, none`,
      isShown: () => isOpen(flag),
    });
  const message = liveText("message", () => chart.entry.message);
  message.role = "alert";
  const bar = element("div", "bar prompts",
    liveText("where", () => readout(chart.entry)),
    message,
    element("span", "offers",
      liveText("hint", () => {
        if (unexamined().length === 32) return "Type the depths, or click a tooth.";
        return Object.keys(RECORDED_OR_NOT).some(isOpen) ? "Not recorded:" : "";
      }),
      ...Object.entries(RECORDED_OR_NOT).map(none),
      declare("No third molars", THIRD_MOLARS, STATUS.missing, () => THIRD_MOLARS.some((tooth) => unexamined().includes(tooth))),
      declare("All the rest are present", TEETH, STATUS.present, () => unexamined().length > 0),
    ),
  );
  return live(bar, () => bar.toggleAttribute("hidden", !chart.data.editable));
}

function readout({ where, cursor, prefix: { tens, isNegative } }) {
  const pending = tens || isNegative ? `: ${isNegative ? "−" : ""}${tens || ""}_` : "";
  return `${where} · ${FINDINGS[cursor.finding].label}${pending}`;
}

export function pad(chart) {
  const key = (text, name, options) => button(text, () => chart.press(name), options);
  const row = (text, name, finding) => key(text, name, { isPressed: () => chart.entry.cursor.finding === finding });
  const keys = element("div", "pad",
    element("div", "digits",
      ...[..."0123456789"].map((digit) => key(digit, digit)),
      key("+10", "+", { isPressed: () => chart.entry.prefix.tens }),
      key("−", "-", { name: "Minus", isPressed: () => chart.entry.prefix.isNegative }),
      key("⌫", "Backspace", { name: "Step back" }),
    ),
    element("div", "",
      key("Bleeding", "b"), key("Pus", "s"), key("Plaque", "p"), key("Calculus", "c"),
      row("Depth", "d", "pd_mm"), row("Recession", "g", "rec_mm"), row("Mobility", "m", "mobility"),
      row("Furcation", "f", "furcation"), row("GI", "n", "gi"),
      key("Missing", "x"), key("◀", "ArrowLeft", { name: "Left" }), key("▶", "ArrowRight", { name: "Right" }), key("Skip", "Enter"),
    ),
  );
  return live(keys, () => keys.toggleAttribute("hidden", !(preferences.pad && chart.data.editable)));
}

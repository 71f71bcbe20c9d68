// The toolbar above the chart, and the prompts between the arches.

import { FINDINGS, STATUS, TEETH, capital, describeTooth, positionOf } from "./anatomy.js";
import { button, element, live, liveText, setText } from "./dom.js";
import { prefer, preferences } from "./preferences.js";

const THIRD_MOLARS = TEETH.filter((tooth) => positionOf(tooth) === 8);
const RECORDED_OR_NOT = { bop: "No bleeding", plaque: "No plaque", crown: "No crowns" };

export function toolbar(chart) {
  const isShown = () => chart.data.editable;
  const opens = (text, panel, options) =>
    button(text, () => chart.togglePanel(panel), { ...options, isPressed: () => chart.panelName === panel });
  const saving = live(element("span"), (span) => {
    const { style, text } = chart.sheet.saving;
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
    opens("Fill", "fill", { isShown }),
    opens("View", "view"),
    button("Pad", () => chart.run(() => prefer({ pad: !preferences.pad })), { isShown, isPressed: () => preferences.pad }),
    button("↶", () => chart.press("undo"), { name: "Undo", isShown, isEnabled: () => chart.mouth.canUndo() }),
    button("↷", () => chart.press("redo"), { name: "Redo", isShown, isEnabled: () => chart.mouth.canRedo() }),
    opens("?", "help", { name: "Keys and symbols" }),
  );
}

export function prompts(chart) {
  const unexamined = () => chart.mouth.unexaminedTeeth();
  // An answer goes once given, so the second half of a double click would land on its neighbour.
  const answer = (text, command, isShown) => button(text, (click) => click.detail > 1 || chart.run(command), { isShown });
  const declare = (text, teeth, status) =>
    answer(text, (entry) => entry.setUnexamined(teeth, status), () => unexamined().some((tooth) => teeth.includes(tooth)));
  const isRecorded = (flag) => chart.mouth.isRecorded(flag) || (flag === "plaque" && chart.mouth.isRecorded("tooth_plaque"));
  const isOpen = (flag) => unexamined().length < 32 && !isRecorded(flag);
  const none = ([flag, text]) => answer(text, (entry) => entry.edit((mouth) => mouth.checkNone(flag)), () => isOpen(flag));
  const message = liveText("message", () => chart.entry.message);
  message.role = "alert";
  const bar = element("div", "bar prompts",
    Object.assign(liveText("where", () => readout(chart.entry)), { ariaLive: "polite" }),
    liveText("detail", () => detail(chart.entry)),
    element("span", "paused", "Click here to type"),
    message,
    element("span", "offers",
      liveText("hint", () => {
        if (unexamined().length === 32) return "Type the depths, or click a tooth.";
        return Object.keys(RECORDED_OR_NOT).some(isOpen) ? "If checked:" : "";
      }),
      ...Object.entries(RECORDED_OR_NOT).map(none),
      declare("No third molars", THIRD_MOLARS, STATUS.missing),
      declare("All the rest are present", TEETH, STATUS.present),
    ),
  );
  return live(bar, () => bar.toggleAttribute("hidden", !chart.data.editable));
}

function readout({ where, cursor, prefix: { tens, isNegative } }) {
  const pending = tens || isNegative ? `: ${isNegative ? "−" : ""}${tens || ""}_` : "";
  return `${where} · ${FINDINGS[cursor.finding].label}${pending}`;
}

function detail({ notice, cursor, tooth }) {
  if (notice) return notice;
  if (cursor.isPastEnd) return "End of the path";
  return capital(describeTooth(tooth)) + (cursor.finding === "rec_mm" ? ". Minus is above the CEJ" : "");
}

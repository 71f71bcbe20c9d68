// A practice case: the chart, with its question beside it. The browser holds the next case, so
// moving on waits for nothing. Only the server has the key.

import { ChartView } from "./chart-view.js";
import { CHART_STYLES, element, styleSheet } from "./dom.js";
import { feedbackPanel, questionPanel } from "./quiz-panels.js";
import { Sheet } from "./sheet.js";

// The answers to each lecturer's set outlive a reload and the server.
const SITTINGS = "periolens.sittings";
const PATIENCE_MS = 2000;
const IDLE = "[data-test-script-state=notRunning]";
const WAITING = "Waiting for the server. Your answer will be sent again.";
const UNFINISHED = "This tab holds your answers to a lecturer's set. Open that set again to go on with it.";
const styles = [CHART_STYLES, await styleSheet("quiz.css")];
const quizzes = new WeakMap();

const sittings = () => JSON.parse(sessionStorage.getItem(SITTINGS)) ?? [];
const keep = (kept) => sessionStorage.setItem(SITTINGS, JSON.stringify(kept));

export function render({ data, parentElement, setStateValue }) {
  if (!quizzes.has(parentElement)) quizzes.set(parentElement, new Quiz(parentElement));
  quizzes.get(parentElement).show(data, (progress) => setStateValue("progress", progress));
}

class Quiz {
  #figure = element("div", "figure");
  #aside = element("div", "aside");
  #notice = Object.assign(element("p", "notice"), { role: "status" });
  #chart = null;
  #drawn = "";
  #retry = null;

  constructor(parent) {
    parent.adoptedStyleSheets = styles;
    parent.append(this.#notice, element("div", "quiz", this.#figure, this.#aside));
    this.#aside.onkeydown = (event) => {
      // Single letters are Streamlit's shortcuts, and a held Enter would skip the feedback.
      event.stopPropagation();
      if (event.repeat && event.key === "Enter") event.preventDefault();
    };
  }

  show(data, send) {
    const isNewRound = data.round !== this.data?.round;
    Object.assign(this, { data, send });
    if (isNewRound) this.#begin();
    if (!this.#isUnheard) this.#notice.textContent = !data.set && sittings().length ? UNFINISHED : "";
    this.#draw();
  }

  get card() {
    return this.data.cards[this.progress.at];
  }

  answer(answers, sure) {
    this.progress.responses[this.progress.at] = [answers, sure];
    this.data.givesFeedback ? this.#report() : this.moveOn();
  }

  moveOn() {
    this.progress.at += 1;
    this.#report();
  }

  light(teeth) {
    this.#chart.data.teeth = teeth;
    this.#chart.draw();
  }

  get #isAwaited() {
    return !this.card || (this.progress.at in this.progress.responses && !this.card.verdicts);
  }

  get #isUnheard() {
    return this.#isAwaited || this.data.at < this.progress.at;
  }

  #begin() {
    const { round, set, at, left } = this.data;
    keep(sittings().filter((sitting) => sitting.round !== left));
    const kept = sittings().find((sitting) => sitting.set === set);
    this.progress = kept ?? { round, set, at, responses: {} };
    if (kept) this.#tell();
  }

  #report() {
    const { set } = this.progress;
    if (set) keep([...sittings().filter((sitting) => sitting.set !== set), this.progress]);
    this.#draw();
    this.#tell();
  }

  /** Streamlit drops what is sent while the connection is down, and does not ask for it later. */
  #tell() {
    this.send({ ...structuredClone(this.progress), sentAt: Date.now() });
    this.#checkLater();
  }

  #checkLater() {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => {
      if (!this.#aside.isConnected || !this.#isUnheard) return;
      this.#notice.textContent = WAITING;
      // Another message would make a slow server begin its work again.
      document.querySelector(IDLE) ? this.#tell() : this.#checkLater();
    }, PATIENCE_MS);
  }

  #draw() {
    const { card, progress } = this;
    this.#aside.querySelector(".controls")?.toggleAttribute("disabled", this.#isAwaited);
    if (this.#isAwaited) return;
    const wanted = String([this.data.round, progress.at, Boolean(card.verdicts), card.chart.numbering]);
    if (wanted === this.#drawn) return;
    const isNextStep = this.#drawn.startsWith(this.data.round);
    this.#drawn = wanted;

    const sheet = new Sheet(card.chart);
    (this.#chart ??= new ChartView(this.#figure, sheet)).show(sheet);
    const heading = element("div", "case", element("b", "", card.title), " ", element("span", "origin", card.origin));
    const controls = element("fieldset", "controls", ...(card.verdicts ? feedbackPanel(this) : questionPanel(this, sheet)));
    this.#aside.replaceChildren(heading, controls);
    // The button that had the keyboard is gone.
    if (isNextStep) controls.querySelector("button, input, select").focus({ preventScroll: true });
  }
}

// A practice case: the chart, with its question beside it. The browser holds the next case, so
// moving on waits for nothing. Only the server has the key.

import { ChartView } from "./chart-view.js";
import { CHART_STYLES, element, styleSheet } from "./dom.js";
import { feedbackPanel, questionPanel } from "./quiz-panels.js";
import { Sheet } from "./sheet.js";

// The answers to a lecturer's set outlive a reload and the server.
const SITTING = "periolens.sitting";
const styles = [CHART_STYLES, await styleSheet("quiz.css")];
const quizzes = new WeakMap();

export function render({ data, parentElement, setStateValue }) {
  if (!quizzes.has(parentElement)) quizzes.set(parentElement, new Quiz(parentElement));
  quizzes.get(parentElement).show(data, (progress) => setStateValue("progress", structuredClone(progress)));
}

class Quiz {
  #figure = element("div", "figure");
  #aside = element("div", "aside");
  #chart = null;
  #drawn = "";

  constructor(parent) {
    parent.adoptedStyleSheets = styles;
    parent.append(element("div", "quiz", this.#figure, this.#aside));
    // Single letters are Streamlit's shortcuts.
    this.#aside.onkeydown = (event) => event.stopPropagation();
  }

  show(data, send) {
    const isNewRound = data.round !== this.data?.round;
    Object.assign(this, { data, send });
    if (isNewRound) this.#begin();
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

  #begin() {
    const { round, set, at, left } = this.data;
    const kept = JSON.parse(sessionStorage.getItem(SITTING));
    if (kept && kept.round === left) sessionStorage.removeItem(SITTING);
    const resumes = set && kept?.set === set && kept.round !== left;
    this.progress = resumes ? kept : { round, set, at, responses: {} };
    if (resumes) this.send(kept);
  }

  #report() {
    if (this.progress.set) sessionStorage.setItem(SITTING, JSON.stringify(this.progress));
    this.#draw();
    this.send(this.progress);
  }

  #draw() {
    const { card, progress } = this;
    const isAwaited = !card || (progress.at in progress.responses && !card.verdicts);
    this.#aside.querySelector(".controls")?.toggleAttribute("disabled", isAwaited);
    if (isAwaited) return;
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

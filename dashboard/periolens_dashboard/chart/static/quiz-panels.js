// What stands beside a practice case: its questions or, once they are answered, the feedback.

import { element } from "./dom.js";

export function questionPanel(quiz, sheet) {
  const { questions } = quiz.card;
  const answers = questions.map(() => "");
  const buttons = quiz.data.sureness.map((word, sure) => primary(word, () => quiz.answer(answers, sure)));
  const enable = () => buttons.forEach((button) => (button.disabled = answers.includes("")));
  const choices = questions.map((question, position) => {
    const choose = (answer) => ((answers[position] = answer), enable());
    if (question.kind === "risk") return toothChoice(question, choose, quiz, sheet);
    return (question.kind === "tpc" ? listChoice : radioChoice)(question, choose);
  });
  enable();
  return [facts(quiz.card), ...choices, group("How sure are you?", "sureness", buttons)];
}

export function feedbackPanel(quiz) {
  const { verdicts, onward } = quiz.card;
  const boxes = verdicts.map(({ isRight, subject, key, said, lead, points, remark }) => {
    const verdict = element("b", isRight ? "right" : "wrong", isRight ? "✓ Right: " : "✗ Not this time: ");
    const line = ({ text, teeth, isLit }) => (teeth.length ? radio("point", text, () => quiz.light(teeth), isLit) : paragraph(text));
    return element(
      "div",
      "verdict",
      element("p", "", subject, verdict, element("b", "", `${key}.`), said),
      points.length ? group(lead, "points", points.map(line)) : "",
      element("small", "", remark),
    );
  });
  const hint = boxes.some((box) => box.querySelector("input")) ? "Choose a line to mark the teeth that decide." : "";
  return [primary(onward, () => quiz.moveOn()), ...boxes, element("small", "", hint), facts(quiz.card)];
}

function radioChoice({ kind, prompt, options }, choose) {
  return group(prompt, kind, options.map(([answer, name]) => radio(kind, name, () => choose(answer))));
}

function listChoice({ prompt, options }, choose, hint = "Choose a class") {
  const list = element("select", "", new Option(hint, ""), ...options.map(([answer, name]) => new Option(name, answer)));
  list.onchange = () => choose(list.value);
  return element("label", "list", element("b", "", prompt), list);
}

/** A tooth as an answer is its Universal number. */
function toothChoice(question, choose, quiz, sheet) {
  const pick = (answer) => (choose(answer), quiz.light(answer ? [answer - 1] : []));
  const choice = listChoice(question, pick, "Click it on the chart, or choose");
  sheet.reportClick = (tooth) => {
    const answer = String(tooth + 1);
    if (question.options.some(([option]) => option === answer)) pick((choice.control.value = answer));
  };
  return choice;
}

const paragraph = (text) => element("p", "", text);
const facts = (card) => element("div", "facts", ...card.facts.map(paragraph));
const primary = (text, onclick) => Object.assign(element("button", "primary", text), { onclick });
const group = (legend, className, parts) => element("fieldset", className, element("legend", "", legend), ...parts);

function radio(name, text, onchange, checked = false) {
  return element("label", "", Object.assign(element("input"), { type: "radio", name, checked, onchange }), text);
}

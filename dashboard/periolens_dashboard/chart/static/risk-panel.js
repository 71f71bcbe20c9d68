// Age and the risk factors as of the day of the exam.

import { CHART } from "./anatomy.js";
import { button, choice, element, field, numberField } from "./dom.js";

export function riskPanel(chart) {
  const { mouth, data } = chart;
  const getter = (name) => () => mouth.values.info[name] ?? null;
  const update = (changes) => chart.run((entry) => entry.edit(() => {
    const details = Object.entries({ ...mouth.values.info, ...changes });
    mouth.values.info = Object.fromEntries(details.filter(([, value]) => value !== null));
  }));
  const setter = (name) => (value) => update({ [name]: value });
  const unlessKnown = (label, name, control) =>
    data.known?.[name] === undefined ? control : field(label, element("span", "", `${data.known[name]}, from the patient's record`));
  const pick = (label, name, options) =>
    unlessKnown(label, name, choice(label, options, getter(name), setter(name), { clears: true }));
  const amount = (label, name) =>
    unlessKnown(label, name, numberField(label, CHART.risk_factors[name], getter(name), setter(name), (text) => chart.say(text)));

  const last = Object.keys(data.lastHabits ?? {});
  return {
    title: "Age and risk factors on this day",
    body: [
      amount("Age", "age"),
      pick("Sex", "sex", [["female", "Female"], ["male", "Male"]]),
      pick("Smoking", "smoking", [["never", "Never"], ["former", "Former"], ["current", "Current"]]),
      amount("Cigarettes a day", "cigarettes_per_day"),
      pick("Diabetes", "diabetes", [[0, "No"], [1, "Yes"]]),
      amount("HbA1c, %", "hba1c"),
      ...(last.length ? [field("Last visit", button("Same smoking and diabetes", () => update(data.lastHabits)))] : []),
    ],
  };
}

// Elements and controls. Text always goes in as text, never as markup.

export const BUTTON_KEYS = ["Enter", " "];

export async function styleSheet(name) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(await (await fetch(new URL(name, import.meta.url))).text());
  return sheet;
}

export const CHART_STYLES = await styleSheet("chart.css");

export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Have `refresh` bring an element up to date whenever the chart is redrawn. */
export function live(target, refresh) {
  target.dataset.live = "";
  target.refresh = () => refresh(target);
  return target;
}

export function refreshAll(root) {
  for (const target of root.querySelectorAll("[data-live]")) target.refresh();
}

export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export const liveText = (className, text) => live(element("span", className), (span) => setText(span, text()));

export function button(text, onClick, { name, isPressed, isShown, isEnabled } = {}) {
  const made = element("button", "", text);
  made.onclick = onClick;
  if (name) made.ariaLabel = made.title = name;
  return live(made, () => {
    if (isPressed) made.ariaPressed = String(Boolean(isPressed()));
    if (isShown) made.toggleAttribute("hidden", !isShown());
    if (isEnabled) made.toggleAttribute("disabled", !isEnabled());
  });
}

export function asButton(target) {
  target.onkeydown = (event) => BUTTON_KEYS.includes(event.key) && (event.preventDefault(), target.click());
  return Object.assign(target, { role: "button", tabIndex: 0 });
}

export function field(label, ...controls) {
  const group = element("div", "field", element("span", "", label), element("div", "options", ...controls));
  return Object.assign(group, { role: "group", ariaLabel: label });
}

/** A button for each [value, text]. If `clears`, pressing the chosen one again sets null. */
export function choice(label, options, get, set, { clears = false } = {}) {
  const option = ([value, text]) =>
    button(text, () => set(clears && get() === value ? null : value), { isPressed: () => get() === value });
  return field(label, ...options.map(option));
}

export function textInput(label, get, set) {
  const input = Object.assign(element("input"), { ariaLabel: label, maxLength: 2000, autocomplete: "off" });
  input.oninput = () => set(input.value);
  return live(input, () => input.matches(":focus") || (input.value = get() ?? ""));
}

/** A number saved as it is typed. One out of range leaves the old value, and is `refused`. */
export function numberField(label, { min, max }, get, set, refused) {
  let before = null;
  const read = (text) => (text.trim() === "" ? null : Number(text.replace(",", ".")));
  const isAllowed = (value) => value === null || (value >= min && value <= max);
  const input = textInput(label, get, (text) => set(isAllowed(read(text)) ? read(text) : before));
  Object.assign(input, { className: "number", inputMode: "decimal", maxLength: 6 });
  input.onfocus = () => (before = get());
  input.onchange = () =>
    isAllowed(read(input.value)) || refused(`${label}: ${input.value} was not entered. It is from ${min} to ${max}.`);
  return field(label, input);
}

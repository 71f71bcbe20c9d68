// The component's entry point. Streamlit calls `render` again whenever the data changes.

import { ChartView } from "./chart-view.js";
import { CHART_STYLES } from "./dom.js";
import { keptSheet } from "./kept-sheet.js";
import { Sheet } from "./sheet.js";

const views = new WeakMap();

export function render(component) {
  const { data, parentElement } = component;
  let view = views.get(parentElement);
  const sheet = data.kept ? keptSheet(data) : plainSheet(data, view?.sheet);
  sheet.component = component;
  const isNew = sheet !== view?.sheet;
  if (!view) {
    parentElement.adoptedStyleSheets = [CHART_STYLES];
    view = new ChartView(parentElement, sheet);
    views.set(parentElement, view);
  }
  view.show(sheet);
  if (isNew && data.kept) view.keyboard.engage();
}

function plainSheet(data, shown) {
  return Object.assign(shown?.data.token === data.token ? shown : new Sheet(data), { data });
}

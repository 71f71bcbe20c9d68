// The drawing of one side of one arch: teeth on a millimetre grid, gum, margin and pockets.

import { ARCHES, CHART, isDrawnLeft, outlineOf, sitesOf, widthShare } from "./anatomy.js";
import { toothArt } from "./tooth-art.js";

const { crown_mm: CROWN_MM, root_mm: ROOT_MM } = CHART.outlines;
const HEIGHT_MM = CROWN_MM + ROOT_MM;
const MOST_WIDENING = 1.55;
const NECK_SHARE = 0.37;

export class Strip {
  #drawn = [];
  #size = null;

  constructor(arch, side) {
    this.teeth = ARCHES[arch];
    this.side = side;
    this.rootsUp = (arch === "upper") === (side === "buccal");
    this.svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.svg.ariaHidden = "true";
    this.svg.innerHTML = "<g></g><g></g><g></g>";
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      if (this.chart) this.draw(this.chart);
    }).observe(this.svg);
  }

  /** How far down the strip a point `mm` rootward of the CEJ lies, from 0 to 1. */
  share(mm) {
    const fromCrown = (Math.min(Math.max(mm, -CROWN_MM), ROOT_MM) + CROWN_MM) / HEIGHT_MM;
    return this.rootsUp ? 1 - fromCrown : fromCrown;
  }

  draw(chart) {
    this.chart = chart;
    if (!this.#size?.width) return;
    const columns = this.#columns();
    const shown = columns.filter(({ tooth }) => !chart.data.hidden.includes(tooth));
    const layers = [
      shown.map((column) => this.#tooth(chart.mouth, column)).join(""),
      this.#rules(),
      this.#gum(chart.mouth, columns),
    ];
    layers.forEach((layer, index) => {
      if (layer !== this.#drawn[index]) this.svg.children[index].innerHTML = layer;
    });
    this.#drawn = layers;
  }

  #y = (mm) => (this.share(mm) * this.#size.height).toFixed(1);

  #columns() {
    let right = 0;
    return this.teeth.map((tooth) => {
      const width = widthShare(tooth) * this.#size.width;
      right += width;
      const scale = Math.min((0.96 * width) / outlineOf(tooth).width, (MOST_WIDENING * this.#size.height) / HEIGHT_MM);
      return { tooth, width, middle: right - width / 2, scale };
    });
  }

  #tooth(mouth, { tooth, middle, scale }) {
    const across = isDrawnLeft(tooth) ? scale : -scale;
    const down = ((this.rootsUp ? -1 : 1) * this.#size.height) / HEIGHT_MM;
    const art = toothArt(mouth, tooth, this.side);
    return `<g transform="translate(${middle} ${this.#y(0)}) scale(${across} ${down})">${art}</g>`;
  }

  #rules() {
    const rule = (mm) => `M0 ${this.#y(mm)}H${this.#size.width}`;
    return `<path class="rule" d="${[3, 6, 9, 12].map(rule).join("")}"/><path class="cej" d="${rule(0)}"/>`;
  }

  #gum(mouth, columns) {
    const points = columns.flatMap((column) => this.#points(mouth, column));
    const line = (run, level) => run.map((point) => `${point.x} ${this.#y(point[level])}`).join("L");
    const between = (run, top, bottom) => `M${line(run, top)}L${line(run.toReversed(), bottom)}Z`;
    const path = (className, isPart, shape) =>
      `<path class="${className}" d="${runs(points, isPart).map(shape).join("")}"/>`;
    const isKnown = (point) => point.isProbed || point.isMeasured;
    const isProbed = (point) => point.isProbed;
    return (
      path("gum", isKnown, (run) => between(widened(run), "margin", "apex")) +
      path("pocket", isProbed, (run) => between(run, "margin", "floor")) +
      path("floor", isProbed, (run) => `M${line(run, "floor")}h0`) +
      path("margin unmeasured", isKnown, (run) => `M${line(run, "margin")}`) +
      path("margin", (point) => point.isMeasured, (run) => `M${line(run, "margin")}h0`)
    );
  }

  /** Where recession is not measured, the pocket hangs from a dashed margin. */
  #points(mouth, { tooth, middle, width, scale }) {
    const reach = Math.max(NECK_SHARE * scale * outlineOf(tooth).width, 0.27 * width);
    return sitesOf(tooth, this.side).map((site, index) => {
      const [depth, recession] = [mouth.get("pd_mm", site), mouth.get("rec_mm", site)];
      return {
        x: (middle + (index - 1) * reach).toFixed(1),
        edges: [0, 1].map((edge) => (middle + ((index + edge) / 3 - 0.5) * width).toFixed(1)),
        margin: recession ?? 0,
        floor: (recession ?? 0) + depth,
        apex: ROOT_MM,
        isProbed: depth !== null,
        isMeasured: recession !== null && !mouth.get("rec_assumed", site),
      };
    });
  }
}

/** A run carried on to the edges of its outer cells, so that the gum surrounds the end teeth. */
function widened(run) {
  const [first, last] = [run[0], run.at(-1)];
  return [{ ...first, x: first.edges[0] }, ...run, { ...last, x: last.edges[1] }];
}

/** The unbroken stretches of points for which `isPart` holds. */
function runs(points, isPart) {
  const found = [[]];
  for (const point of points) isPart(point) ? found.at(-1).push(point) : found.push([]);
  return found.filter((run) => run.length > 0);
}

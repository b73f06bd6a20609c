// A line to turn through a centred cloud, with the variance that it keeps and loses.
import { mount } from "./shared.js";
import { CANVAS, drawAxes, fitView, makeMovable } from "./plane.js";

const TURNS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
const CHART = { left: 34, right: 238, top: 8, bottom: 98 };

const unitAt = (degrees) => [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));

/** Each point's projection on the line, and the mean squared lengths along and across it. */
export function project(points, degrees) {
  const [c, s] = unitAt(degrees);
  const meanSquare = (of) => points.reduce((sum, p) => sum + of(p) ** 2, 0) / points.length;
  return {
    shadows: points.map(([x, y]) => [c, s].map((entry) => entry * (c * x + s * y))),
    kept: meanSquare(([x, y]) => c * x + s * y),
    lost: meanSquare(([x, y]) => c * y - s * x),
  };
}

function onChart(degrees, share) {
  const { left, right, top, bottom } = CHART;
  return [left + ((right - left) * degrees) / 180, bottom - (bottom - top) * share];
}

function dotsAt(pixels, radius) {
  return pixels.map(([x, y]) => `<circle cx="${x}" cy="${y}" r="${radius}"/>`).join("");
}

function lineMarkup(model, view) {
  const [keptColor, lostColor] = model.get("colors");
  const { left, right, top, bottom } = CHART;
  const angles = [0, 45, 90, 135, 180].map(
    (degrees) => `<text x="${onChart(degrees, 0)[0]}" y="${bottom + 16}">${degrees}°</text>`,
  );
  const row = (name, color) => `<div><span><span style="color:${color}">■</span> Variance ${name}
    </span><strong class="geo-${name}"></strong></div>`;
  return `<svg viewBox="0 0 ${CANVAS.width} ${CANVAS.height}" role="group"
         aria-label="A cloud of points, and a line through its centroid that you can turn">
      <g aria-hidden="true">
        <path class="geo-misses" stroke="${lostColor}"/><path class="geo-ruler"/>
        <g fill="currentColor" opacity="0.6">${dotsAt(model.get("points").map(view.toPixel), 3)}</g>
        <g class="geo-shadows" fill="${keptColor}"></g>
      </g>
      ${drawAxes(view, model.get("xlabel"), model.get("ylabel"))}
      <g class="geo-handle" tabindex="0" role="slider" aria-label="The angle of the line"
         aria-valuemin="0" aria-valuemax="179" color="${keptColor}">
        <circle class="geo-halo" r="18"/><circle class="geo-knob" r="7"/></g>
    </svg>
    <div class="geo-panel">
      <div role="status">
        <div>Angle <strong class="geo-degrees"></strong></div>
        ${row("kept", keptColor)}${row("lost", lostColor)}
      </div>
      <div class="geo-split" style="background:${lostColor}" aria-hidden="true">
        <div style="background:${keptColor}"></div></div>
      <p class="geo-note">The share kept, at each angle that you have tried:</p>
      <svg viewBox="0 0 256 120" aria-hidden="true">
        <g class="geo-axes"><path d="M${left},${top}V${bottom}H${right}"/>${angles.join("")}
          <text class="geo-end" x="${left - 6}" y="${top + 5}">all</text>
          <text class="geo-end" x="${left - 6}" y="${bottom}">0</text></g>
        <g class="geo-tried" fill="${keptColor}"></g>
      </svg>
      <button>Reset</button>
      <p class="geo-note">Drag the ring, or reach it with Tab and use the arrow keys.</p>
    </div>`;
}

export default {
  render({ model, el }) {
    const points = model.get("points");
    // A square that holds the farthest point holds every projection too.
    const reach = Math.max(...points.map((point) => Math.hypot(...point)));
    const view = fitView([-reach, reach].map((corner) => [corner, corner]));
    const root = mount(model, el, "vectors geo-line-board", lineMarkup(model, view));
    const part = (name) => root.querySelector(`.geo-${name}`);
    const handle = part("handle");
    const tried = new Map();
    let degrees;
    const along = (length) => unitAt(degrees).map((entry) => entry * length);

    function show(turned) {
      degrees = (Math.round(turned) + 360) % 360;
      const angle = degrees % 180;
      const { shadows, kept, lost } = project(points, degrees);
      const share = kept / (kept + lost);
      const [from, to] = [points, shadows].map((each) => each.map(view.toPixel));
      const ends = [-1.1, 1.1].map((side) => view.toPixel(along(side * reach)));
      tried.set(angle, onChart(angle, share));
      part("degrees").textContent = `${angle}°`;
      part("kept").textContent = kept.toFixed(1);
      part("lost").textContent = lost.toFixed(1);
      part("split div").style.width = `${100 * share}%`;
      part("ruler").setAttribute("d", `M${ends.join("L")}`);
      part("misses").setAttribute("d", from.map((pixel, i) => `M${pixel}L${to[i]}`).join(""));
      part("shadows").innerHTML = dotsAt(to, 3);
      part("tried").innerHTML = dotsAt([...tried.values()], 1.5) + dotsAt([tried.get(angle)], 4.5);
      handle.setAttribute("transform", `translate(${view.toPixel(along(1.05 * reach))})`);
      handle.setAttribute("aria-valuenow", angle);
    }

    // Before makeMovable's own keys, which would slide the ring and not turn it.
    handle.addEventListener("keydown", (event) => {
      if (!TURNS[event.key]) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      show(degrees + TURNS[event.key]);
    });
    makeMovable(handle, view, {
      position: () => along(1.05 * reach),
      onMove: ([x, y]) => show((Math.atan2(y, x) * 180) / Math.PI),
      onDrop() {},
    });
    root.querySelector("button").addEventListener("click", () => {
      tried.clear();
      show(model.get("degrees"));
    });
    show(model.get("degrees"));
  },
};

// Sliders that add components to the mean picture, to match a target.
import { escapeHtml, mount } from "./shared.js";

const dot = (a, b) => a.reduce((sum, entry, i) => sum + entry * b[i], 0);
const minus = (a, b) => a.map((entry, i) => entry - b[i]);

/** SVG for a square picture, with `colorOf(value)` at each pixel. */
function drawPixels(values, colorOf) {
  const side = Math.sqrt(values.length);
  const pixels = values.map(
    (value, i) => `<rect x="${i % side}" y="${Math.floor(i / side)}" width="1" height="1"
      fill="rgb(${colorOf(value)})"/>`,
  );
  return `<svg viewBox="0 0 ${side} ${side}" aria-hidden="true">${pixels.join("")}</svg>`;
}

const fromWhite = (color, share) =>
  color.map((full) => Math.round(255 + (full - 255) * Math.max(0, Math.min(1, share))));

function drawComponent(loadings) {
  const largest = Math.max(...loadings.map(Math.abs));
  const colorOf = (value) =>
    fromWhite(value > 0 ? [178, 24, 43] : [33, 102, 172], Math.abs(value) / largest);
  return drawPixels(loadings, colorOf);
}

function mixerMarkup(model, reach) {
  const sliders = model.get("components").map(
    (loadings, j) => `<label>${drawComponent(loadings)}<span>t<sub>${j + 1}</sub></span>
      <input type="range" min="${-reach}" max="${reach}" value="0" aria-label="Score ${j + 1}">
      <span class="geo-score"></span></label>`,
  );
  const targets = model.get("names").map((name) => `<button>${escapeHtml(name)}</button>`);
  return `<div class="geo-pictures">
      <figure><div class="geo-mix"></div><figcaption>Your mix</figcaption></figure>
      <figure><div class="geo-target"></div><figcaption>Target</figcaption></figure>
      <div>
        <p role="status">Squared distance <strong class="geo-distance"></strong></p>
        <div class="geo-buttons geo-targets" role="group" aria-label="Target">${targets.join("")}</div>
        <div class="geo-buttons">
          <button class="geo-best">Use the target's scores</button>
          <button class="geo-reset">Back to the mean</button>
        </div>
      </div>
    </div>
    <div class="geo-sliders">${sliders.join("")}</div>
    <p class="geo-note">A positive score adds ink where its component is red, and removes it where
      it is blue.</p>`;
}

export default {
  render({ model, el }) {
    const [mean, components, targets] = ["mean", "components", "targets"].map((n) => model.get(n));
    const scoresOf = (target) => components.map((v) => dot(minus(target, mean), v));
    const reach = Math.ceil(1.2 * Math.max(1, ...targets.flatMap(scoresOf).map(Math.abs)));
    const root = mount(model, el, "mixer", mixerMarkup(model, reach));
    const part = (name) => root.querySelector(`.geo-${name}`);
    const sliders = [...root.querySelectorAll("input")];
    const choices = [...part("targets").children];
    const ink = (value) => fromWhite([0, 0, 0], value / model.get("darkest"));
    let chosen = 0;

    function show() {
      const scores = sliders.map((slider) => slider.valueAsNumber);
      const mix = mean.map((start, i) => start + dot(scores, components.map((v) => v[i])));
      const miss = minus(targets[chosen], mix);
      part("mix").innerHTML = drawPixels(mix, ink);
      part("target").innerHTML = drawPixels(targets[chosen], ink);
      part("distance").textContent = dot(miss, miss).toFixed(0);
      sliders.forEach((slider) => {
        slider.nextElementSibling.textContent = slider.value.replace("-", "−");
      });
      choices.forEach((button, i) => button.setAttribute("aria-pressed", i === chosen));
    }

    function setScores(scores) {
      sliders.forEach((slider, j) => (slider.value = Math.round(scores[j])));
      show();
    }

    sliders.forEach((slider) => slider.addEventListener("input", show));
    choices.forEach((button, i) =>
      button.addEventListener("click", () => {
        chosen = i;
        show();
      }),
    );
    part("best").addEventListener("click", () => setScores(scoresOf(targets[chosen])));
    part("reset").addEventListener("click", () => setScores(sliders.map(() => 0)));
    show();
  },
};

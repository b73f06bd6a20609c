// A problem's answer boxes. Its statements and solutions arrive from Python as HTML.
import { escapeHtml, mount } from "./shared.js";
import { judge, placesInWords } from "./typed_numbers.js";

const SIGNS = { right: "✓ ", wrong: "✗ " };

function drawBox({ label, values, places }) {
  const form = [values.length > 1 && `${values.length} numbers`, places !== null && placesInWords(places)];
  const note = form.filter(Boolean).join(", to ");
  return `<label><span>${escapeHtml(label)}${note && ` <span class="geo-note">(${note})</span>`}</span>
    <input type="text" maxlength="200" autocomplete="off" spellcheck="false" data-lm-suppress-shortcuts="true"></label>
    <div class="geo-verdict" aria-live="polite"></div>`;
}

export default {
  render({ model, el }) {
    const draws = model.get("draws");
    const markup = `<div class="geo-statement" aria-live="polite"></div><div class="geo-boxes"></div>
      <div class="geo-buttons"><button class="geo-check">Check</button>
        <button class="geo-redraw">New numbers</button><span class="geo-note geo-which"></span></div>
      <details><summary><b>${model.get("solution_title")}</b> (click to open)</summary><div></div></details>`;
    const root = mount(model, el, "problem", markup);
    const part = (selector) => root.querySelector(selector);
    let current = 0;

    function show() {
      const { statement, answers, solution } = draws[current];
      part(".geo-statement").innerHTML = statement && `<p><b>With new numbers</b></p>${statement}`;
      part(".geo-boxes").innerHTML = answers.map(drawBox).join("");
      part(".geo-which").textContent = statement ? `Set ${current + 1} of ${draws.length}` : "For the numbers above";
      part("details").open = false;
      part("details > div").innerHTML = solution;
    }

    function say(input, mark, message) {
      const verdict = input.parentElement.nextElementSibling;
      input.dataset.mark = mark;
      verdict.textContent = (SIGNS[mark] ?? "") + message;
    }

    function check(only) {
      root.querySelectorAll("input").forEach((input, i) => {
        if (!only || input === only) say(input, ...judge(input.value, draws[current].answers[i]));
      });
    }

    part(".geo-check").addEventListener("click", () => check());
    part(".geo-boxes").addEventListener("keydown", ({ key, target }) => key === "Enter" && check(target));
    part(".geo-boxes").addEventListener("input", ({ target }) => say(target, "", ""));
    part(".geo-redraw").addEventListener("click", () => {
      current = (current + 1) % draws.length;
      show();
    });
    show();
  },
};

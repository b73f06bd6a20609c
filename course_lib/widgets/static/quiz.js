// Marks each answer as it is chosen. The texts arrive from Python as escaped HTML.
import { mount } from "./shared.js";

export function drawQuestion({ prompt, choices }, number) {
  const options = choices.map(
    ({ text }) => `<button class="geo-choice">${text}</button>
      <div class="geo-why" aria-live="polite"></div>`,
  );
  return `<fieldset><legend>${number}. ${prompt}</legend>${options.join("")}</fieldset>`;
}

/** `firstTries` holds true, false, or null for a question that is not yet answered. */
export function scoreLine(firstTries) {
  const answered = firstTries.filter((mark) => mark !== null).length;
  const right = firstTries.filter(Boolean).length;
  return `Answered ${answered} of ${firstTries.length}; ${right} right at the first try.`;
}

/** A question is known by its choices too, so a corrected one starts afresh. A hub's users differ by path. */
function storageKey({ prompt, choices }) {
  const user = location.pathname.match(/\/user\/[^/]+/)?.[0] ?? "";
  return `geo-quiz${user}:${JSON.stringify([prompt, ...choices.map(({ text }) => text)])}`;
}

/** The choices tried so far, in order. Where a page may store nothing, the quiz only forgets. */
function recall(question) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(question))) ?? [];
  } catch {
    return [];
  }
}

function remember(question, tried) {
  try {
    localStorage.setItem(storageKey(question), JSON.stringify(tried));
  } catch {}
}

export default {
  render({ model, el }) {
    const questions = model.get("questions");
    const markup = `${questions.map((question, q) => drawQuestion(question, q + 1)).join("")}
      <div class="geo-buttons"><strong class="geo-score" role="status"></strong>
        <button class="geo-again">Start again</button></div>`;
    const root = mount(model, el, "quiz", markup);
    const buttons = [...root.querySelectorAll("fieldset")].map((set) => set.querySelectorAll(".geo-choice"));
    const tries = questions.map(recall);

    function showScore() {
      const firstTries = tries.map(([first], q) => questions[q].choices[first]?.isRight ?? null);
      root.querySelector(".geo-score").textContent = scoreLine(firstTries);
    }

    function reveal(q, c) {
      const { isRight, why } = questions[q].choices[c];
      buttons[q][c].dataset.mark = isRight ? "right" : "wrong";
      buttons[q][c].nextElementSibling.innerHTML = `<strong>${isRight ? "✓ Right." : "✗ No."}</strong> ${why}`;
    }

    questions.forEach((question, q) => {
      tries[q].forEach((c) => reveal(q, c));
      buttons[q].forEach((button, c) => {
        button.addEventListener("click", () => {
          remember(question, (tries[q] = [...new Set([...tries[q], c])]));
          reveal(q, c);
          showScore();
        });
      });
    });
    root.querySelector(".geo-again").addEventListener("click", () => {
      for (const button of root.querySelectorAll(".geo-choice")) {
        delete button.dataset.mark;
        button.nextElementSibling.replaceChildren();
      }
      questions.forEach((question, q) => remember(question, (tries[q] = [])));
      showScore();
    });
    showScore();
  },
};

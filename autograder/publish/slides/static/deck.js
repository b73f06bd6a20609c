// Starts reveal.js once the formulas are set, and makes each slide's contents as large as will fit.

// A quiz remembers its answers. Those of a rehearsal must not be there when the class begins.
Object.defineProperty(window, "localStorage", { get: () => sessionStorage });

const LARGEST = { figure: 3, widget: 1.7, quiz: 2.1, table: 1.3, code: 1.3, printed: 1.4 };
const WIDGET_WIDTH = 720;

/** Scale a box's contents, and give the scale. They are laid out anew at each width. */
function fit(box, largest) {
  const inner = box.firstElementChild;
  for (let scale = largest; ; scale *= 0.97) {
    inner.style.width = `${box.clientWidth / scale}px`;
    const fits = inner.offsetHeight * scale <= box.clientHeight && inner.scrollWidth <= inner.clientWidth + 1;
    if (fits || scale < 0.1) {
      inner.style.scale = scale;
      return scale;
    }
  }
}

/** The words go above the exhibit or beside it, whichever leaves both the larger. */
function layOut(slide) {
  const [body, words, exhibit] = [".body", ".words", ".exhibit"].map((name) => slide.querySelector(name));
  if (!exhibit) return words && fit(words, 1);
  const { kind, question } = exhibit.dataset;
  if (kind === "quiz") exhibit.querySelectorAll("fieldset").forEach((set, n) => (set.hidden = n + 1 !== +question));
  // A widget shrinks to any width, so it is not asked to be narrower than it was designed.
  const widgetWidth = [...exhibit.querySelectorAll("img")].find((picture) => picture.checkVisibility())?.width || WIDGET_WIDTH;

  function arrange(layout) {
    body.dataset.layout = layout;
    words?.firstElementChild.removeAttribute("style");
    const wordScale = words && layout === "beside" ? fit(words, 1) : 1;
    const room = kind === "widget" ? exhibit.clientWidth / widgetWidth : Infinity;
    return wordScale * fit(exhibit, Math.min(LARGEST[kind], room));
  }
  if (!words || 1.05 * arrange("above") >= arrange("beside")) arrange("above");
}

// A widget is drawn late, and grows as it is used. It is left alone while it fits.
const growth = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const box = target.parentElement;
    if (target.offsetHeight * target.style.scale > box.clientHeight + 1) {
      requestAnimationFrame(() => fit(box, +target.style.scale));
    }
  }
});

// A widget's own keys, such as the arrows on a slider, turn no page. A clicker's always do.
function turnsPage({ key, target }) {
  return key.startsWith("Page") || !target.closest?.(".exhibit") || (target.matches("button") && key.startsWith("Arrow"));
}

async function start() {
  await Reveal.initialize({
    width: 1280, height: 720, margin: 0, center: false, transition: "none",
    hash: true, slideNumber: "c/t", controls: false,
    scrollActivationWidth: null, pdfSeparateFragments: false, pdfMaxPagesPerSlide: 1,
    keyboardCondition: turnsPage, plugins: [RevealNotes],
  });
  const layOutShown = () => Reveal.getSlides().filter((slide) => slide.checkVisibility() && slide.offsetWidth).forEach(layOut);
  Reveal.on("slidechanged", ({ currentSlide }) => {
    document.activeElement.blur();
    layOut(currentSlide);
  });
  Reveal.on("overviewshown", layOutShown);
  layOutShown();
  document.querySelectorAll(".exhibit > .scaled").forEach((inner) => growth.observe(inner));
  // reveal.js ignores every key while a box has the focus.
  addEventListener("keydown", ({ key }) => key.startsWith("Page") && document.activeElement.blur(), true);
  document.body.dataset.ready = "true";
}

window.MathJax = {
  // The speaker's window copies the notes, so each formula must hold its own letters.
  svg: { fontCache: "none" },
  options: { enableMenu: false },
  startup: {
    elements: [".math"],
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      document.querySelectorAll(".notes mjx-assistive-mml").forEach((copy) => copy.remove());
      if (document.readyState !== "complete") await new Promise((loaded) => addEventListener("load", loaded));
      await start();
    },
  },
};

"""Page through a deck in a browser, as a lecturer does, and measure each slide."""

_MEASURE = """() => {
  const slide = Reveal.getCurrentSlide();
  const escapes = (part, box) => {
    const [a, b] = [part, box].map((each) => each.getBoundingClientRect());
    return Math.max(b.left - a.left, b.top - a.top, a.right - b.right, a.bottom - b.bottom) > 3;
  };
  const shows = (part) => part.checkVisibility();
  const drawn = "p, li, pre, table, img, button, input, :not(svg *):is(svg), h2";
  const parts = [...slide.querySelectorAll(`.sheet :is(${drawn})`)].filter(shows);
  const boxOf = (part) => part.closest(".words, .exhibit, .sheet");
  const scale = (name) => +(slide.querySelector(`${name} > .scaled`)?.style.scale || 1);
  const faulty = ":not(:has(svg)), :has([data-mml-node=merror], [fill=red])";
  return {
    title: slide.querySelector("h2").textContent,
    kind: slide.querySelector(".exhibit")?.dataset.kind ?? slide.dataset.kind,
    overflow: parts
      .filter((part) => escapes(part, boxOf(part)) || escapes(part, document.body))
      .map((part) => part.tagName),
    undrawn: [...slide.querySelectorAll(`.math:is(${faulty})`)].map((math) => math.textContent),
    stills: [...slide.querySelectorAll("[class^=geo-still]")].filter(shows).length,
    words: slide.querySelector(".words")?.innerText.match(/\\p{L}{2,}/gu)?.length ?? 0,
    scale: Math.min(scale(".words"), scale(".exhibit")),
  };
}"""


def open_deck(visit, path):
    visit.page.set_viewport_size({"width": 1280, "height": 720})
    visit.open(path)
    visit.page.wait_for_selector("body[data-ready]")


def page_through(page):
    """Yield what each slide measures, once all of it shows."""
    for _ in range(page.evaluate("Reveal.getTotalSlides()")):
        while page.evaluate("Reveal.availableFragments().next"):
            page.keyboard.press("PageDown")
        yield page.evaluate(_MEASURE)
        page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.isLastSlide()")


def faults_of(slide):
    return {name: slide[name] for name in ("overflow", "undrawn", "stills") if slide[name]}

// Draws nothing. It passes changes between the kernel and the widget that host.js runs.
export default {
  render({ model }) {
    const id = model.get("still_class");
    const closing = new AbortController();
    const toPage = () => dispatchEvent(new CustomEvent(`${id}:to-page`, { detail: model.get("changes") }));
    function toKernel({ detail }) {
      model.set("changes", { ...model.get("changes"), ...detail });
      model.save_changes();
    }
    addEventListener(`${id}:to-kernel`, toKernel, { signal: closing.signal });
    addEventListener(`${id}:drawn`, toPage, { signal: closing.signal });
    model.on("change:changes", toPage);
    toPage();
    return () => closing.abort();
  },
};

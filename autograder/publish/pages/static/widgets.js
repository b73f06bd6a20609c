// Runs each lesson widget from the state that it had when its cell ended. Until then, its still shows.
// This is no module, since a browser refuses those to a page that is opened as a file.

function modelOf(state) {
  const changes = new EventTarget();
  return {
    get: (name) => state[name],
    set(name, value) {
      state[name] = value;
      changes.dispatchEvent(new Event(`change:${name}`));
    },
    on: (event, listener) => changes.addEventListener(event, listener),
    off: (event, listener) => changes.removeEventListener(event, listener),
    save_changes() {},
  };
}

document.querySelectorAll(".lesson-widget").forEach(async (el) => {
  const state = JSON.parse(el.querySelector("script").textContent);
  const address = URL.createObjectURL(new Blob([state._esm], { type: "text/javascript" }));
  const widget = await import(address);
  el.append(Object.assign(document.createElement("style"), { textContent: state._css ?? "" }));
  widget.default.render({ model: modelOf(state), el });
});

// Runs a widget from the state that is saved beside its still. It is no module: it is part of the output.
// kernel_link.js, if there is a kernel, sends and receives the changes as events.
async function host(state) {
  const id = state.still_class;
  const still = [...document.getElementsByClassName(id)].find((each) => !each.dataset.hosted);
  if (!still) return;
  still.dataset.hosted = "true";
  const listeners = new EventTarget();
  const unsaved = {};

  function update(name, value) {
    if (JSON.stringify(value) === JSON.stringify(state[name])) return;
    state[name] = value;
    listeners.dispatchEvent(new Event(`change:${name}`));
  }

  const model = {
    get: (name) => state[name],
    set: (name, value) => update(name, (unsaved[name] = value)),
    on: (event, listener) => listeners.addEventListener(event, listener),
    off: (event, listener) => listeners.removeEventListener(event, listener),
    save_changes() {
      dispatchEvent(new CustomEvent(`${id}:to-kernel`, { detail: { ...unsaved } }));
      for (const name in unsaved) delete unsaved[name];
    },
  };
  addEventListener(`${id}:to-page`, ({ detail }) => {
    for (const [name, value] of Object.entries(detail)) update(name, value);
  });

  const address = URL.createObjectURL(new Blob([state._esm], { type: "text/javascript" }));
  const widget = await import(address);
  URL.revokeObjectURL(address);
  const el = Object.assign(document.createElement("div"), { className: "tex2jax_ignore" });
  still.after(Object.assign(document.createElement("style"), { textContent: state._css ?? "" }), el);
  widget.default.render({ model, el });
  dispatchEvent(new Event(`${id}:drawn`));
}

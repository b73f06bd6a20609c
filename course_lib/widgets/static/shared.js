// What every lesson widget needs from the page.

/** Fill `el` with a widget's markup and hide the widget's still. Returns the root. */
export function mount(model, el, name, markup) {
  const root = document.createElement("div");
  root.className = `geo-widget geo-${name}`;
  // Otherwise JupyterLab takes the arrow keys for moving between cells.
  root.dataset.lmSuppressShortcuts = "true";
  root.innerHTML = markup;
  // Its shortcuts match a focused slider before they see the root's mark, so sliders need their own.
  for (const input of root.querySelectorAll("input")) input.dataset.lmSuppressShortcuts = "true";
  root.addEventListener("keydown", passToNotebook);
  const hideStill = document.createElement("style");
  hideStill.textContent = `.${model.get("still_class")} { display: none; }`;
  el.append(hideStill, root);
  return root;
}

/** Hand the keys that save and that run a cell to the cell, where JupyterLab looks for them. */
function passToNotebook(event) {
  const command = event.ctrlKey || event.metaKey;
  const runs = event.key === "Enter" && (command || event.shiftKey || event.altKey);
  const saves = command && event.keyCode === 83; // S, by the number that JupyterLab goes by
  const cell = event.target.closest(".jp-Cell");
  if (!cell || !(runs || saves)) return;
  event.preventDefault();
  event.stopPropagation();
  cell.focus({ preventScroll: true });
  cell.dispatchEvent(new KeyboardEvent("keydown", event));
  if (saves) event.target.focus({ preventScroll: true });
}

export function escapeHtml(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Disable a button in a way that lets it keep the keyboard's focus. */
export function setEnabled(button, enabled) {
  button.setAttribute("aria-disabled", String(!enabled));
}

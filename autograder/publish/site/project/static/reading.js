// Figures that enlarge, and menus that open from the keyboard.

function asButton(element, press) {
  Object.assign(element, { tabIndex: 0, role: "button" });
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  });
}

function enlarge(picture) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged", ariaLabel: "Figure" });
  dialog.append(
    Object.assign(document.createElement("button"), { textContent: "Close" }),
    Object.assign(new Image(), { src: picture.src, alt: picture.alt }),
  );
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

// Widgets draw their pictures later, so the click is caught on its way up.
const FIGURE = "article img:not(a img)";
document.addEventListener("click", ({ target }) => target.matches(FIGURE) && enlarge(target));
for (const picture of document.querySelectorAll(FIGURE)) asButton(picture, () => enlarge(picture));

// The theme opens each drawer, and each branch of the menu, with the label of a hidden checkbox.
const DRAWERS = { __navigation: ".sidebar-drawer", __toc: ".toc-drawer" };
for (const label of document.querySelectorAll(".nav-overlay-icon, .toc-overlay-icon, .sidebar-tree label")) {
  const box = label.control;
  const drawer = box.id in DRAWERS ? document.querySelector(DRAWERS[box.id]) : null;
  const tell = () => (label.ariaExpanded = box.checked);
  label.ariaLabel = box.ariaLabel;
  box.addEventListener("change", tell);
  tell();
  asButton(label, () => {
    box.click();
    if (box.checked) [...(drawer?.querySelectorAll("a") ?? [])].find((link) => link.checkVisibility())?.focus({ preventScroll: true });
  });
  drawer?.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !box.checked || !label.checkVisibility()) return;
    box.click();
    label.focus();
  });
}

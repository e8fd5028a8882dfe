// Dice and other texts that are typed and not saved yet. Each reply replaces the panel, and must not take them with it.
// A form's `data-about` says what its texts are for, so that they come back only beside the same unit or phase.

const keyOf = (field) => `${field.form.dataset.about} ${field.name}`;
const FIELDS = "[data-about] input";

export class TypedTexts {
  #texts = new Map();

  constructor(panel) {
    this.panel = panel;
    panel.addEventListener("input", ({ target }) => target.matches(FIELDS) && this.#texts.set(keyOf(target), target.value));
  }

  across(replacePanel) {
    const focused = document.activeElement.matches(FIELDS) && keyOf(document.activeElement);
    replacePanel();
    this.#fill(focused);
  }

  forget(form) {
    for (const field of form.querySelectorAll(FIELDS)) this.#texts.delete(keyOf(field));
    this.#fill();
  }

  #fill(focused) {
    for (const field of this.panel.querySelectorAll(FIELDS)) {
      field.value = this.#texts.get(keyOf(field)) ?? "";
      if (field.value || keyOf(field) === focused) field.closest("details")?.setAttribute("open", "");
      if (keyOf(field) === focused) field.focus({ preventScroll: true });
    }
  }
}

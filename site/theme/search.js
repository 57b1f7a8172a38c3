// The search dialog, and the way to the symbols' cards. What fills either is in
// the folder finding, and is loaded when it is first wanted.
(() => {
  "use strict";
  const button = document.querySelector("header .find");
  const dialog = document.querySelector("dialog.search");
  const [input, status, list] = dialog.children;
  const finder = ["finder.css", "finder.js"];

  async function open() {
    dialog.showModal();
    input.select();
    if (input.oninput) return;
    status.textContent = "Loading…";
    try {
      await controls.load(...finder, "search.js", "search-symbols.js");
    } catch {
      status.textContent = "The search index could not be loaded.";
      return;
    }
    input.oninput = () => controls.search(dialog);
    input.oninput();
  }

  // A link to a line may have a card. Tab comes up where the focus has gone.
  for (const type of ["pointermove", "keyup"]) {
    document.addEventListener(type, ({ target, pointerType }) => {
      if (pointerType === "touch" || !target.closest?.("main a[href*='#L']")) return;
      controls.load(...finder).catch(() => {}); // the link works without
    });
  }

  button.hidden = false;
  button.setAttribute("aria-keyshortcuts", "/ Control+K Meta+K");
  button.addEventListener("click", open);
  dialog.addEventListener("click", event => {
    if (event.target === dialog || event.target.closest("a")) dialog.close();
  });
  dialog.addEventListener("keydown", event => {
    // These keys are an input method's. Safari marks its last one only by 229.
    if (event.isComposing || event.keyCode === 229) return;
    const stops = [input, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else if (event.key === "Escape") dialog.close(); // at once: the browser would first clear the field
    else {
      if (/^(.|Backspace)$/u.test(event.key) && !event.ctrlKey && !event.metaKey) input.focus();
      return;
    }
    event.preventDefault();
  });
  document.addEventListener("keydown", event => {
    const chord = event.ctrlKey || event.metaKey;
    const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=range]), [contenteditable]");
    const isK = event.key === "k" || event.code === "KeyK" && /^[^\0-\x7f]$/.test(event.key); // on a Cyrillic layout too
    if (chord ? !isK || event.shiftKey || event.altKey : event.key !== "/" || typing) return;
    event.preventDefault();
    if (!dialog.open) open();
    else input.select();
  });
})();

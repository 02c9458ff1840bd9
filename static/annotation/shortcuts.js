// A control with aria-keyshortcuts="k" is pressed by that key.

export function isShortcut(event) {
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  // A key held down would otherwise label posts that nobody has read.
  const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
  return isPlain && !isTyping && !document.querySelector("dialog[open]");
}

document.addEventListener("keydown", (event) => {
  // Digits go by position, because some layouts need Shift to type them.
  const key = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (control && isShortcut(event)) {
    event.preventDefault();
    control.click();
  }
});

// A sequence has hundreds of quakes, so Shift ticks all of those between two clicks.

const boxes = [...document.querySelectorAll("[name=quakes]")];
let last;

boxes.forEach((box, index) =>
  box.addEventListener("click", ({ shiftKey }) => {
    const other = shiftKey ? (last ?? index) : index;
    for (const each of boxes.slice(Math.min(index, other), Math.max(index, other) + 1)) each.checked = box.checked;
    last = index;
  }),
);

import { draw, frame, map, readMarks, shade } from "./map.js";

const marks = readMarks();
frame([marks.epicentre, ...marks.towns]);
// On a phone it is narrower than the paper, and there is no time to draw it again for printing.
map.getContainer().style.setProperty("--drawn-width", `${map.getSize().x}px`);
shade(marks.cells);
draw(marks);
document.getElementById("print").addEventListener("click", () => print());

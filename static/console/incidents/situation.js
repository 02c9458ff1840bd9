import { draw, frame, readMarks, shade } from "./map.js";

const marks = readMarks();
frame([marks.epicentre, ...marks.towns]);
shade(marks.cells);
draw(marks);
document.getElementById("print").addEventListener("click", () => print());

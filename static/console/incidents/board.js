import { get } from "../live.js";
import { around, draw, frame, map, readMarks, shade } from "./map.js";
import { visit } from "./page.js";

const narrow = document.getElementById("narrow");
let shadedFrom;
let focusedOn;

const showReports = (query) => visit(new URL(`?${new URLSearchParams(query)}`, location));

async function redraw() {
  const marks = readMarks();
  draw(marks, async (place) => {
    await showReports(place.key ? { town: place.key } : { q: place.place });
    fillFilters();
  });
  if (marks.focus && marks.focus.key !== focusedOn) map.panInside(around(marks.focus), { padding: [60, 60] });
  focusedOn = marks.focus?.key;
  if (marks.shaking !== shadedFrom) {
    shade(await (await get(marks.shaking)).json());
    shadedFrom = marks.shaking;
  }
}

function fillFilters() {
  const query = new URLSearchParams(location.search);
  for (const field of narrow.querySelectorAll("[name]")) field.value = query.get(field.name) ?? "";
}

function applyFilters() {
  const query = new URLSearchParams(location.search);
  query.delete("page");
  for (const [name, value] of new FormData(narrow)) value ? query.set(name, value) : query.delete(name);
  showReports(query);
}

narrow.addEventListener("change", ({ target }) => target.matches("select") && applyFilters());
narrow.addEventListener("submit", (event) => {
  event.preventDefault();
  applyFilters();
});

// Links within the board change only its query, and must not cost the map's view or a half-written note.
document.querySelector("main").addEventListener("click", async (event) => {
  const link = event.target.closest("a[href^='?']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await visit(new URL(link.search, location));
  fillFilters();
  const heading = link.hash && document.querySelector(`${link.hash} h2`);
  const top = heading && heading.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight - 200) heading.scrollIntoView({ behavior: "smooth" });
});
addEventListener("popstate", () => visit(location.href).then(fillFilters));

// Failing to fetch the shading shows as the page's staleness, and the next update tries again.
const redrawQuietly = () => redraw().catch((error) => console.warn(error));
document.getElementById("drawn").addEventListener("updated", redrawQuietly);
const { epicentre, towns } = readMarks();
frame([epicentre, ...towns]);
redrawQuietly();

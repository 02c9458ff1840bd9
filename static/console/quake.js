// Keeps the quake page current, or turns it back to a chosen minute.

import { drawActivity, drawHistory } from "./charts.js";
import { get, onNews, swap } from "./live.js";
import { drawLayers } from "./quake-map.js";

const byId = (id) => document.getElementById(id);
const [form, minute, slider] = [byId("hindsight"), byId("minute"), byId("slider")];
const drawn = {};

/** Whether this differs from what was last drawn under that name. */
const isNew = (name, content) => drawn[name] !== (drawn[name] = content);

function drawCharts(page) {
  const text = page.getElementById("charts").textContent;
  if (!isNew("charts", text + minute.value)) return;
  const { history, activity } = JSON.parse(text);
  drawHistory(byId("history"), history, minute.value ? Number(minute.value) : null);
  drawActivity(byId("activity"), activity);
}

/** The text at that address for the chosen minute, unless another has been chosen by the time it comes. */
async function fetchForMinute(url) {
  const chosen = minute.value;
  const text = await (await get(`${url}?minute=${chosen}`)).text();
  return chosen === minute.value ? text : null;
}

async function refreshPage() {
  const html = await fetchForMinute(location.pathname);
  if (!html) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  page.querySelectorAll("[data-live]").forEach((part) => swap(byId(part.id), part.innerHTML));
  form.dataset.last = page.getElementById("hindsight").dataset.last;
  drawCharts(page);
}

async function refreshLayers() {
  const text = await fetchForMinute(byId("map").dataset.url);
  if (!text || !isNew("layers", text)) return;
  const layers = JSON.parse(text);
  drawLayers(layers);
  swap(byId("exposure"), layers.exposure);
}

// The slider is logarithmic, so that the first minutes get most of its length. Its far end is the present.
const scale = () => Math.log1p(Number(form.dataset.last) / 10) / (slider.max - 1);
const minuteAt = (step) => Math.round(10 * Math.expm1(step * scale()));
const stepOf = (at) => Math.min(slider.max - 1, Math.log1p(at / 10) / scale());

function showChoice() {
  const isPast = minute.value !== "";
  form.classList.toggle("past", isPast);
  byId("present").disabled = !isPast;
  slider.ariaValueText = minute.value || minute.placeholder;
  if (document.activeElement !== slider) slider.value = isPast ? stepOf(minute.value) : slider.max;
}

let choosing;
function choose() {
  showChoice();
  clearTimeout(choosing);
  choosing = setTimeout(() => {
    const url = new URL(location);
    if (minute.value) url.searchParams.set("minute", minute.value);
    else url.searchParams.delete("minute");
    history.replaceState(null, "", url);
    Promise.allSettled([refreshPage(), refreshLayers()]); // A failure shows as staleness.
  }, 120);
}

slider.addEventListener("input", () => (minute.value = slider.value === slider.max ? "" : minuteAt(slider.value)));
form.addEventListener("input", choose);
form.addEventListener("submit", (event) => event.preventDefault());
byId("present").addEventListener("click", () => {
  minute.value = "";
  choose();
  slider.focus();
});

showChoice();
drawCharts(document);
onNews(() => minute.value || refreshPage(), { least: 1500 });
onNews(() => minute.value || refreshLayers(), { least: 10_000, most: 300_000 });
await refreshLayers().catch(() => {});

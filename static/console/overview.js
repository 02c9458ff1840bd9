// The live map. The address holds all of its state: filters, order, view and selection.

import { get, pulseBy } from "./live.js";
import { asText, createMap, near } from "./map.js";
import { QuakeMarkers } from "./markers.js";
import { render, sorted } from "./quake-list.js";

const PAGE = 60;

const byId = (id) => document.getElementById(id);
const [form, list] = [byId("filters"), byId("quakes")];
const address = new URLSearchParams(location.search);
const map = createMap(byId("map"));
const markers = new QuakeMarkers().addTo(map);
const detections = L.layerGroup().addTo(map);
const card = L.popup({ offset: [0, -6], autoPan: false, closeOnClick: false, minWidth: 220 });

const quakes = new Map();
let selected = address.get("quake");
let position, total, loading;
let listed = PAGE;

const filters = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
const selectedQuake = () => [...quakes.values()].find((quake) => quake.code === selected);

function remember() {
  const state = filters();
  const { lat, lng } = map.getCenter();
  state.set("view", `${lat.toFixed(3)},${lng.toFixed(3)},${map.getZoom()}`);
  state.set("clock", byId("clock").value);
  if (selected) state.set("quake", selected);
  history.replaceState(null, "", `?${state}`);

  const exported = filters();
  if (form.in_view.checked) exported.set("box", map.getBounds().toBBoxString());
  document.querySelectorAll("[data-export]").forEach((link) => (link.search = exported));
  byId("home").box.value = map.getBounds().toBBoxString();
  byId("home").next.value = location.pathname + location.search;
}

function showList() {
  const view = map.getBounds();
  const isInView = ({ lat, lon }) => view.contains([lat, near(lon, view.getCenter().lng)]);
  const wanted = [...quakes.values()].filter((quake) => !form.in_view.checked || isInView(quake));
  const focused = document.activeElement.closest("#quakes li")?.dataset.code;
  const wasOnLink = document.activeElement.tagName === "A";
  list.replaceChildren(...sorted(wanted, form.order.value).slice(0, listed).map((quake) => render(byId("row"), quake)));
  for (const row of list.children) {
    row.querySelector("button").ariaPressed = row.dataset.code === selected;
    if (row.dataset.code === focused) row.querySelector(wasOnLink ? "a" : "button").focus({ preventScroll: true });
  }
  byId("count").textContent = wanted.length.toLocaleString(document.documentElement.lang);
  byId("more").hidden = wanted.length <= listed;
  byId("none").hidden = wanted.length > 0 || position === undefined;
  byId("capped").hidden = !(total > quakes.size);
}

function show() {
  const quake = selectedQuake();
  markers.show(sorted([...quakes.values()], "attention"), quake);
  if (quake) card.setLatLng([quake.lat, near(quake.lon, map.getCenter().lng)]).setContent(render(byId("card"), quake)).openOn(map);
  else card.remove();
  showList();
}

function showDetections(found) {
  detections.clearLayers();
  for (const { lat, lon, radius_km, label } of found) {
    const area = L.circle([lat, near(lon, map.getCenter().lng)], { radius: radius_km * 1000, className: "detection" });
    area.bindTooltip(asText(label), { permanent: true, direction: "top" }).addTo(detections);
  }
}

/** Fetch what has changed since the last time, or everything. */
async function update(everything = false) {
  const query = filters();
  if (!everything && position !== undefined) query.set("after", position);
  const turn = (loading = get(`${form.dataset.url}?${query}`).then((response) => response.json()));
  const news = await turn;
  if (turn !== loading) return; // The filters have changed meanwhile.
  const known = quakes.size;
  if (news.total != null) {
    quakes.clear();
    total = news.total;
  }
  news.changed.forEach((pk) => quakes.delete(pk));
  for (const row of news.rows) {
    const quake = Object.fromEntries(news.columns.map((column, index) => [column, row[index]]));
    quakes.set(quake.pk, Object.assign(quake, { usgs: quake.cdi_usgs ?? quake.mmi_usgs }));
  }
  for (const [pk, { time }] of quakes) if (news.since && time < news.since) quakes.delete(pk);
  if (news.total == null) total += quakes.size - known;
  position = news.position;
  showDetections(news.detections);
  if (news.total != null || news.changed.length || quakes.size !== known) show();
}

async function applyFilters() {
  byId("dates").hidden = byId("dates").disabled = form.period.value !== "dates";
  remember();
  [position, listed] = [undefined, PAGE];
  try {
    await update(true);
    byId("refusal").hidden = true;
  } catch (error) {
    if (error.response?.status !== 400) return; // The next pulse tries again.
    Object.assign(byId("refusal"), { textContent: await error.response.text(), hidden: false });
  }
}

function select(code) {
  selected = code;
  remember();
  show();
}

function frame(box) {
  const [west, south, east, north] = box.split(",").map(Number);
  map.fitBounds([[south, west], [north, east]], { animate: false });
}

map.on("click", (event) => select(markers.quakeAt(event)?.code));
map.on("mousemove", (event) => byId("map").classList.toggle("pointing", Boolean(markers.quakeAt(event))));
card.on("remove", () => selectedQuake() && select(null));
list.addEventListener("click", (event) => {
  if (!event.target.closest("button")) return;
  selected = event.target.closest("li").dataset.code;
  const { lat, lon } = selectedQuake();
  map.setView([lat, near(lon, map.getCenter().lng)], Math.max(map.getZoom(), 6), { animate: false });
  select(selected);
  byId("map").scrollIntoView({ block: "nearest" });
});
byId("more").addEventListener("click", () => {
  listed += 5 * PAGE;
  showList();
});

let typing;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target === form.order || target === form.in_view) {
    remember();
    showList();
    return;
  }
  if (target === form.region && target.value) frame(target.selectedOptions[0].dataset.box);
  clearTimeout(typing);
  typing = setTimeout(applyFilters, target.tagName === "SELECT" ? 0 : 250);
});

const view = address.get("view")?.split(",").map(Number);
if (view?.length === 3 && view.every(Number.isFinite)) map.setView(view.slice(0, 2), view[2]);
else frame(form.region.selectedOptions[0].dataset.box ?? form.dataset.box);
map.on("moveend", () => {
  remember();
  if (form.in_view.checked) showList();
});

await applyFilters();
pulseBy(async () => {
  if (byId("refusal").hidden) await update();
  return position;
});
setInterval(show, 30_000); // "5 min ago" and the order by attention both age.

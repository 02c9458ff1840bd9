// The map of an incident: shaking, quakes, ranked towns and the sites of reports.

import { rampColour, setBadge } from "../intensity.js";
import { asText, createMap, near } from "../map.js";
import { themeColour } from "../theme.js";

export const readMarks = () => JSON.parse(document.getElementById("marks").textContent);

const { epicentre: origin } = readMarks();
export const map = createMap(document.getElementById("map"), { preferCanvas: true, scrollWheelZoom: false, zoomSnap: 0.5 });
map.setView([origin.lat, origin.lon], 8);
const [cells, marks] = [L.layerGroup().addTo(map), L.layerGroup().addTo(map)];

// Longitudes are taken around the epicentre, so that what is beyond the antimeridian lies beside the rest.
export const around = ({ lat, lon }) => L.latLng(lat, near(lon, origin.lon));

for (let level = 4; level <= 9; level++) {
  const badge = Object.assign(document.createElement("span"), { className: "badge" });
  setBadge(badge, level);
  badge.style.background = rampColour(level);
  document.getElementById("ramp")?.append(badge);
}

/** The lists beside the map hold all that its marks lead to, so the keyboard need not stop at each. */
function pin(place, className, size, text = "", { iconAnchor, ...options } = {}) {
  const icon = L.divIcon({ html: asText(text), className, iconSize: [size, size], iconAnchor });
  return L.marker(around(place), { icon, keyboard: false, bubblingMouseEvents: true, ...options }).addTo(marks);
}

export function shade(rows) {
  cells.clearLayers();
  for (const [south, west, north, east, intensity] of rows) {
    const bounds = [around({ lat: south, lon: west }), around({ lat: north, lon: east })];
    L.rectangle(bounds, { stroke: false, fillColor: rampColour(intensity), fillOpacity: 0.4, interactive: false }).addTo(cells).bringToBack();
  }
}

/** `choose` is called with the town or site that is clicked. */
export function draw({ epicentre, quakes = [], towns = [], sites = [], focus }, choose = () => {}) {
  marks.clearLayers();
  const [ink, damage] = [themeColour("text"), themeColour("damage")];
  for (const [lat, lon, mag] of quakes) {
    const style = { radius: Math.max(1.5, 1.6 * (mag - 1.5)), color: ink, weight: 1, opacity: 0.45, fill: false, interactive: false };
    L.circleMarker(around({ lat, lon }), style).addTo(marks);
  }
  for (const site of sites) {
    const size = Math.min(34, 9 + 3 * Math.sqrt(site.reports));
    const mark = site.area_km
      ? L.circle(around(site), { radius: 1000 * site.area_km, color: damage, weight: 2, dashArray: "6 6", fill: false }).addTo(marks)
      : pin(site, `site ${site.placed_by}`, size, site.trapped ? "!" : "");
    mark.bindTooltip(() => asText(site.label), { sticky: true }).on("click", () => choose(site));
  }
  for (const town of towns) {
    const tone = town.trapped ? "trapped" : town.not_heard_from ? "silent" : "";
    const className = `position ${tone} ${town.key === focus?.key ? "chosen" : ""}`;
    // Like a pin, it points at the town from above, and leaves its name and its reports in view.
    pin(town, className, 24, town.position, { iconAnchor: [24, 24], zIndexOffset: 100_000 - 100 * town.position })
      .bindTooltip(() => asText(town.name))
      .on("click", () => choose(town));
  }
  pin(epicentre, "epicentre", 26, "★", { zIndexOffset: 1000 }).bindTooltip(() => asText(epicentre.name));
}

export function frame(places) {
  map.fitBounds(L.latLngBounds(places.map(around)), { padding: [36, 36], maxZoom: 11, animate: false });
}

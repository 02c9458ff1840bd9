// The quake page's map: predicted cells, USGS's cells and geotagged posts.

import { numeral, rampColour, setBadge } from "./intensity.js";
import { asText, createMap, near } from "./map.js";
import { themeColour } from "./theme.js";

const element = document.getElementById("map");
const names = element.dataset;
const epicentre = L.latLng(Number(names.lat), Number(names.lon));
const map = createMap(element, { preferCanvas: true, scrollWheelZoom: false }).setView(epicentre, 7);
const [cells, dyfi, geotags] = [L.layerGroup().addTo(map), L.layerGroup(), L.layerGroup().addTo(map)];
const chooser = L.control.layers({ [names.cells]: cells }, { [names.geotags]: geotags }, { collapsed: false }).addTo(map);
let isFramed = false;
let hasDyfi = false;

const icon = L.divIcon({ html: asText("★"), className: "epicentre", iconSize: [26, 26] });
L.marker(epicentre, { icon, title: names.epicentre, keyboard: false }).addTo(map);
map.on("baselayerchange", () => geotags.invoke("bringToFront"));

for (let level = 2; level <= 10; level++) {
  const badge = Object.assign(document.createElement("span"), { className: "badge" });
  setBadge(badge, level);
  badge.style.background = rampColour(level);
  document.getElementById("ramp").append(badge);
}

// Longitudes are taken around the epicentre, so that a cell beyond the antimeridian lies beside the others.
const around = ([lat, lon]) => [lat, near(lon, epicentre.lng)];
const cornersOf = ([south, west, north, east]) => [[south, west], [south, east], [north, east], [north, west]].map(around);

function shade(group, corners, intensity) {
  const style = { stroke: false, fillColor: rampColour(intensity), fillOpacity: 0.6 };
  L.polygon(corners, style).bindTooltip(() => asText(`${numeral(intensity)} · ${intensity.toFixed(1)}`)).addTo(group);
}

export function drawLayers(layers) {
  cells.clearLayers();
  layers.cells.forEach((cell) => shade(cells, cornersOf(cell), cell[4]));
  dyfi.clearLayers();
  layers.dyfi.forEach(([corners, cdi]) => shade(dyfi, corners.map(around), cdi));
  if (layers.dyfi.length && !hasDyfi) hasDyfi = Boolean(chooser.addBaseLayer(dyfi, names.dyfi));

  geotags.clearLayers();
  const [damage, other] = [themeColour("damage"), themeColour("no-damage")];
  for (const [lat, lon, isDamage, text] of layers.geotags.toReversed()) {
    const style = { radius: isDamage ? 6 : 2.5, color: "#fff", weight: isDamage ? 1.5 : 0.5, fillColor: isDamage ? damage : other, fillOpacity: 1 };
    L.circleMarker(around([lat, lon]), style).bindPopup(() => asText(text)).addTo(geotags);
  }

  if (layers.cells.length && !isFramed) {
    const peak = Math.max(...layers.cells.map((cell) => cell[4]));
    const strongest = layers.cells.filter((cell) => cell[4] > peak - 3).flatMap(cornersOf);
    map.fitBounds(L.latLngBounds([epicentre, ...strongest]).pad(0.15), { maxZoom: 9, animate: false });
    isFramed = true;
  }
}

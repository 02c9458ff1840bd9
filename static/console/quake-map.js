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
const around = (lat, lon) => [lat, near(lon, epicentre.lng)];
const boundsOf = ([south, west, north, east]) => [around(south, west), around(north, east)];

function shade(group, rows) {
  group.clearLayers();
  for (const row of rows) {
    const style = { stroke: false, fillColor: rampColour(row[4]), fillOpacity: 0.6 };
    L.rectangle(boundsOf(row), style).bindTooltip(() => asText(`${numeral(row[4])} · ${row[4].toFixed(1)}`)).addTo(group);
  }
}

export function drawLayers(layers) {
  shade(cells, layers.cells);
  shade(dyfi, layers.dyfi);
  if (layers.dyfi.length && !hasDyfi) hasDyfi = Boolean(chooser.addBaseLayer(dyfi, names.dyfi));

  geotags.clearLayers();
  const [damage, other] = [themeColour("damage"), themeColour("no-damage")];
  for (const [lat, lon, isDamage, text] of layers.geotags.toReversed()) {
    const style = { radius: isDamage ? 6 : 2.5, color: "#fff", weight: isDamage ? 1.5 : 0.5, fillColor: isDamage ? damage : other, fillOpacity: 1 };
    L.circleMarker(around(lat, lon), style).bindPopup(() => asText(text)).addTo(geotags);
  }

  if (layers.cells.length && !isFramed) {
    const peak = Math.max(...layers.cells.map((cell) => cell[4]));
    const strongest = layers.cells.filter((cell) => cell[4] > peak - 3).flatMap(boundsOf);
    map.fitBounds(L.latLngBounds([epicentre, ...strongest]).pad(0.15), { maxZoom: 9, animate: false });
    isFramed = true;
  }
}

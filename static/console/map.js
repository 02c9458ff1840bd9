import { addCountries, addTownNames } from "./basemap.js";

const settings = JSON.parse(document.getElementById("map-settings").textContent);

/** The same longitude on the copy of the world that is nearest the reference. */
export const near = (lon, reference) => lon + 360 * Math.round((reference - lon) / 360);

/** An element that holds this text and nothing else: Leaflet would read a plain string as HTML. */
export const asText = (text) => Object.assign(document.createElement("span"), { textContent: text });

export function createMap(element, options = {}) {
  const map = L.map(element, { minZoom: 1, maxZoom: settings.tiles ? 17 : 12, zoomControl: false, ...options });
  map.attributionControl.setPrefix(false);
  L.control.zoom({ zoomInTitle: settings.zoomIn, zoomOutTitle: settings.zoomOut }).addTo(map);
  L.control.scale({ imperial: false }).addTo(map);
  map.createPane("base").style.zIndex = 100;
  // Under remote tiles, which bring their own names; without tiles, above the shaded cells.
  map.createPane("names").style.zIndex = settings.tiles ? 150 : 420;
  addCountries(map, settings.countries);
  addTownNames(map, settings.towns);
  if (settings.tiles) {
    // OpenStreetMap refuses requests without a Referer, which the site's own policy would strip.
    L.tileLayer(settings.tiles, { attribution: settings.attribution, referrerPolicy: "origin" }).addTo(map);
  }
  return map;
}

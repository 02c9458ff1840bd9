// The epicentre on a map. Where the form can be edited, the marker and the two fields follow each other.

import { createMap } from "../console/map.js";

const element = document.getElementById("epicentre");
const [lat, lon] = ["id_lat", "id_lon"].map((id) => document.getElementById(id));
const map = createMap(element, { scrollWheelZoom: false }).setView([20, 0], 2);
const marker = L.marker([0, 0], { draggable: Boolean(lat), alt: "Epicentre" });

function show(...values) {
  const place = values.map(parseFloat);
  if (!place.every(Number.isFinite)) return;
  marker.setLatLng(place).addTo(map);
  map.setView(place, Math.max(map.getZoom(), 7), { animate: false });
}

function choose(place) {
  marker.setLatLng(place).addTo(map);
  lat.value = place.lat.toFixed(4);
  lon.value = place.wrap().lng.toFixed(4);
}

if (lat) {
  show(lat.value, lon.value);
  for (const field of [lat, lon]) field.addEventListener("change", () => show(lat.value, lon.value));
  map.on("click", ({ latlng }) => choose(latlng));
  marker.on("dragend", () => choose(marker.getLatLng()));
} else {
  show(element.dataset.lat, element.dataset.lon);
}

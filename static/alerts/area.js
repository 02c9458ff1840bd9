// A map above the rule's area field. Whatever is drawn on it is written to the field as GeoJSON, and the reverse.

import { createMap } from "../console/map.js";

const field = document.getElementById("id_area");
const element = Object.assign(document.createElement("div"), { id: "area-map" });
field.closest(".form-row").prepend(element);

const map = createMap(element);
const shapes = L.featureGroup().addTo(map);
const style = { color: "#c9381f", weight: 2, opacity: 1 };

function read() {
  shapes.clearLayers();
  try {
    const { type, coordinates } = JSON.parse(field.value);
    for (const rings of type === "Polygon" ? [coordinates] : coordinates) {
      const open = L.GeoJSON.coordsToLatLngs(rings, 1).map((ring) => ring.slice(0, -1));
      L.polygon(open, style).addTo(shapes);
    }
    map.fitBounds(shapes.getBounds(), { padding: [40, 40] });
  } catch {
    // Empty, or not a polygon: saving says so.
    map.setView([20, 0], 2);
  }
}

function write() {
  const coordinates = shapes.getLayers().map((shape) => shape.toGeoJSON(4).geometry.coordinates);
  field.value = coordinates.length ? JSON.stringify({ type: "MultiPolygon", coordinates }) : "";
}

new L.Control.Draw({
  draw: {
    polygon: { allowIntersection: false, shapeOptions: style },
    rectangle: { showArea: false, shapeOptions: style },
    polyline: false,
    circle: false,
    circlemarker: false,
    marker: false,
  },
  edit: { featureGroup: shapes },
}).addTo(map);

map.on("draw:created", ({ layer }) => shapes.addLayer(layer));
map.on("draw:created draw:edited draw:deleted", write);
field.addEventListener("change", read);
read();

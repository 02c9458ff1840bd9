import { draw, frame, map, readMarks } from "./map.js";
import "./page.js";

const place = document.getElementById("place");
const pointer = L.circleMarker([0, 0], { radius: 7 });

function redraw() {
  const marks = readMarks();
  pointer.remove();
  draw(marks);
  return marks;
}

map.on("click", ({ latlng }) => {
  if (!place) return;
  const { lat, lng } = latlng.wrap();
  place.value = `${lat.toFixed(4)}, ${lng.toFixed(4)}`;
  pointer.setLatLng(latlng).addTo(map);
});

document.getElementById("drawn").addEventListener("updated", redraw);
const { epicentre, sites } = redraw();
if (sites.length) frame([epicentre, ...sites]);

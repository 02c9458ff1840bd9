// The map that the site serves itself: countries and town names. Remote tiles, where they load, cover it.

import { onThemeChange, themeColour } from "./theme.js";

const WORLD = 256; // The world's width in pixels at zoom 0.

/** Each country as a path at zoom 0, with its bounds. */
function outlines(topology) {
  const { features } = topojson.feature(topology, topology.objects.countries);
  return features.flatMap(({ geometry }) =>
    (geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates).map((rings) => {
      const path = new Path2D();
      const bounds = L.bounds([]);
      for (const ring of rings) {
        let previous = ring[0][0];
        const points = ring.map(([lon, lat]) => {
          // A ring that crosses the antimeridian carries on past it.
          previous = lon + 360 * Math.round((previous - lon) / 360);
          return L.CRS.EPSG3857.latLngToPoint(L.latLng(lat, previous), 0);
        });
        // One that goes right round the world is Antarctica's coast: close it along the pole.
        const [first, last] = [points[0], points.at(-1)];
        if (Math.abs(first.x - last.x) > 1) points.push(L.point(last.x, WORLD), L.point(first.x, WORLD));
        points.forEach((point, index) => {
          path[index ? "lineTo" : "moveTo"](point.x, point.y);
          bounds.extend(point);
        });
      }
      return { path, bounds };
    }),
  );
}

const Countries = L.GridLayer.extend({
  initialize(shapes, options) {
    L.setOptions(this, options);
    this.shapes = shapes;
  },

  createTile({ x, y, z }) {
    const tile = document.createElement("canvas");
    tile.width = tile.height = Math.round(WORLD * devicePixelRatio);
    const pen = tile.getContext("2d");
    const side = WORLD / 2 ** z;
    const scale = tile.width / side;
    Object.assign(pen, { fillStyle: themeColour("land"), strokeStyle: themeColour("border"), lineJoin: "round" });
    pen.lineWidth = (0.8 * devicePixelRatio) / scale;
    for (const copy of [-WORLD, 0, WORLD]) {
      const corner = L.point(x * side + copy, y * side);
      const area = L.bounds(corner, corner.add([side, side]));
      pen.setTransform(scale, 0, 0, scale, -corner.x * scale, -corner.y * scale);
      for (const { path, bounds } of this.shapes) {
        if (!bounds.intersects(area)) continue;
        pen.fill(path, "evenodd");
        pen.stroke(path);
      }
    }
    return tile;
  },
});

export async function addCountries(map, url) {
  const attribution = "Natural Earth, GeoNames";
  const countries = new Countries(outlines(await (await fetch(url)).json()), { pane: "base", attribution }).addTo(map);
  onThemeChange(() => countries.redraw());
}

/** Name the largest towns in view that have room. */
export function addTownNames(map, url) {
  const names = L.layerGroup().addTo(map);
  let asked = 0;
  async function rename() {
    const turn = ++asked;
    const view = map.getBounds();
    const towns = map.getZoom() < 4 ? [] : await (await fetch(`${url}?box=${view.toBBoxString()}`)).json();
    if (turn !== asked) return;
    names.clearLayers();
    const taken = [];
    for (const [name, lat, lon] of towns) {
      const place = L.latLng(lat, lon + 360 * Math.round((view.getCenter().lng - lon) / 360));
      const point = map.latLngToLayerPoint(place);
      const room = L.bounds(point.subtract([14, 16]), point.add([7 * name.length + 20, 16]));
      if (taken.some((other) => other.intersects(room))) continue;
      taken.push(room);
      const html = Object.assign(document.createElement("span"), { textContent: name });
      const icon = L.divIcon({ html, className: "town-name", iconSize: [5, 5] });
      L.marker(place, { icon, pane: "names", interactive: false, keyboard: false }).addTo(names);
    }
  }
  // The names are a convenience, and the page says elsewhere when the server is out of reach.
  map.on("moveend", () => rename().catch(() => {}));
}

// Draws tens of thousands of quakes on one canvas. Each has two halves: our prediction, then USGS's value.
// Those that matter most get numerals, as room allows; the rest are dots until one zooms in.

import { badgeColours, level, numeral } from "./intensity.js";
import { onThemeChange, themeColour } from "./theme.js";

const HALF = 27;
const HEIGHT = 20;
const DOT = 9;
const MARGIN = 0.25; // Drawn beyond each edge, as a share of the view, so that dragging shows no gap.

const sprites = new Map();

function sprite(quake, withNumerals) {
  const key = `${level(quake.cdi_predicted)} ${level(quake.usgs)} ${withNumerals}`;
  if (!sprites.has(key)) {
    const [width, height] = withNumerals ? [2 * HALF, HEIGHT] : [DOT, DOT];
    const image = new OffscreenCanvas((width + 2) * devicePixelRatio, (height + 2) * devicePixelRatio);
    const pen = image.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: "bold 11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    for (const [side, value] of [quake.cdi_predicted, quake.usgs].entries()) {
      const { background, text } = badgeColours(value);
      // Ours is the rounded half, and USGS's the square one.
      const corners = side ? (withNumerals ? [0, 2, 2, 0] : [0, DOT, DOT, 0]) : [HEIGHT, 0, 0, HEIGHT];
      pen.beginPath();
      pen.roundRect((side * width) / 2, 0, width / 2, height, corners);
      Object.assign(pen, { fillStyle: background, strokeStyle: withNumerals ? "#222b38" : "#222b3877" });
      pen.fill();
      pen.stroke();
      pen.fillStyle = text;
      if (withNumerals) pen.fillText(numeral(value), HALF * (side + 0.5) + (side ? 0 : 1), HEIGHT / 2 + 1, HALF - 4);
    }
    sprites.set(key, image);
  }
  return sprites.get(key);
}

/** Remembers which parts of the canvas are taken, on a coarse grid. */
function roomKeeper(cell) {
  const taken = new Set();
  return (x, y, width, height) => {
    const cells = [];
    for (let i = Math.floor((x - width / 2) / cell); i <= (x + width / 2) / cell; i++) {
      for (let j = Math.floor((y - height / 2) / cell); j <= (y + height / 2) / cell; j++) {
        if (taken.has(i * 8192 + j)) return false;
        cells.push(i * 8192 + j);
      }
    }
    cells.forEach((key) => taken.add(key));
    return true;
  };
}

export const QuakeMarkers = L.Layer.extend({
  quakes: [],
  drawn: [],

  onAdd(map) {
    this.map = map;
    this.canvas = L.DomUtil.create("canvas", "quake-markers leaflet-zoom-hide", map.getPane("markerPane"));
    onThemeChange(() => this.draw());
  },

  getEvents() {
    return { moveend: this.draw, resize: this.draw };
  },

  /** Show these quakes, which come most important first. */
  show(quakes, selected) {
    Object.assign(this, { quakes, selected });
    this.draw();
  },

  /** Where each quake falls on the canvas, once for every copy of the world in view. */
  layOut(corner, size) {
    const scale = 2 ** this.map.getZoom();
    const world = 256 * scale;
    const [roomForNumerals, roomForDot] = [roomKeeper(8), roomKeeper(5)];
    let numeralsLeft = (size.x * size.y) / 16_000;
    const placed = [];
    for (const quake of this.selected ? [this.selected, ...this.quakes] : this.quakes) {
      quake.point ??= this.map.project([quake.lat, quake.lon], 0);
      const y = quake.point.y * scale - corner.y;
      if (y < 0 || y > size.y) continue;
      for (let x = (((quake.point.x * scale - corner.x) % world) + world) % world; x < size.x; x += world) {
        const withNumerals = numeralsLeft > 0 && roomForNumerals(x, y, 2 * HALF + 4, HEIGHT + 4);
        if (withNumerals) numeralsLeft--;
        if (roomForDot(x, y, 0, 0) || withNumerals) placed.push({ quake, x, y, withNumerals });
      }
    }
    return placed.sort((a, b) => b.withNumerals - a.withNumerals);
  },

  draw() {
    const { map, canvas } = this;
    const margin = map.getSize().multiplyBy(MARGIN).round();
    const size = map.getSize().add(margin.multiplyBy(2));
    this.origin = map.containerPointToLayerPoint(margin.multiplyBy(-1));
    this.drawn = this.layOut(this.origin.add(map.getPixelOrigin()), size);

    L.DomUtil.setPosition(canvas, this.origin);
    Object.assign(canvas, { width: size.x * devicePixelRatio, height: size.y * devicePixelRatio });
    Object.assign(canvas.style, { width: `${size.x}px`, height: `${size.y}px` });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { strokeStyle: themeColour("accent"), lineWidth: 3 });
    for (const { quake, x, y, withNumerals } of this.drawn.toReversed()) {
      const image = sprite(quake, withNumerals);
      const [width, height] = [image.width / devicePixelRatio, image.height / devicePixelRatio];
      pen.drawImage(image, Math.round(x - width / 2), Math.round(y - height / 2), width, height);
      if (quake === this.selected && withNumerals) pen.strokeRect(x - HALF - 4, y - HEIGHT / 2 - 4, width + 6, height + 6);
    }
  },

  /** The topmost quake under a mouse event. */
  quakeAt({ layerPoint }) {
    const { x, y } = layerPoint.subtract(this.origin ?? [0, 0]);
    const isHit = (each) =>
      Math.abs(each.x - x) <= (each.withNumerals ? HALF : DOT) && Math.abs(each.y - y) <= (each.withNumerals ? HEIGHT / 2 : DOT);
    return this.drawn.find(isHit)?.quake;
  },
});

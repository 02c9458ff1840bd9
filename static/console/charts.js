// The quake page's two charts.

import { numeral } from "./intensity.js";
import { themeColour } from "./theme.js";

const HEIGHT = 230;
const MINUTE_MARKS = [0, 1, 2, 5, 10, 30, 60, 180, 720, 4320];
const CLASS_COLOURS = { damage: "damage", no_damage: "no-damage", not_relevant: "not-relevant", unclassed: "line" };

const plots = new Map();
const resizer = new ResizeObserver((entries) =>
  entries.forEach(({ target }) => plots.get(target)?.setSize({ width: target.clientWidth, height: HEIGHT })),
);

const axis = (options) => ({
  stroke: () => themeColour("muted"),
  grid: { stroke: () => themeColour("raised"), width: 1 },
  ticks: { show: false },
  labelFont: "12px system-ui, sans-serif",
  ...options,
});
const oneDecimal = (_, value) => value?.toFixed(1) ?? "";

function plot(element, isEmpty, options, data) {
  plots.get(element)?.destroy();
  plots.delete(element);
  element.nextElementSibling.hidden = !isEmpty;
  if (isEmpty) return;
  const common = { width: element.clientWidth, height: HEIGHT, cursor: { y: false, points: { show: false } } };
  plots.set(element, new uPlot({ ...common, ...options }, data, element));
  resizer.observe(element);
}

/** Each value stands until the next is issued, and the last until the chart's edge. */
export function drawHistory(element, { predicted, usgs }, minute) {
  const issued = [...predicted, ...usgs].map(([at]) => at);
  const last = minute ?? 1.2 * Math.max(10, ...issued);
  const minutes = [...new Set([...issued, last])].sort((a, b) => a - b);
  const held = (rows, column) => minutes.map((at) => rows.findLast((row) => row[0] <= at)?.[column] ?? null);
  const steps = { paths: uPlot.paths.stepped({ align: 1 }), points: { show: false }, width: 2, value: oneDecimal };
  const shade = themeColour("accent").replace(")", ", 0.16)");
  const options = {
    // The first minutes matter most, and USGS's value may take a day.
    scales: { x: { time: false, distr: 4, asinh: 2, range: [0, Math.max(last, 1)] }, y: { range: [1, 10] } },
    axes: [
      axis({ label: element.dataset.axis, labelSize: 16, size: 26, splits: () => MINUTE_MARKS, filter: (_, marks) => marks }),
      axis({ size: 38, incrs: [1], space: 12, values: (_, levels) => levels.map(numeral) }),
    ],
    series: [
      { label: " ", value: (_, minute) => (minute == null ? "" : `${minute.toFixed(1)} min`) },
      { ...steps, label: element.dataset.predicted, stroke: themeColour("accent") },
      { ...steps, label: element.dataset.interval, stroke: shade, width: 1 },
      { ...steps, label: " ", stroke: "transparent", width: 1 },
      { ...steps, label: "USGS CDI", stroke: themeColour("text") },
      { ...steps, label: "USGS MMI", stroke: themeColour("muted"), dash: [5, 4] },
    ],
    bands: [{ series: [3, 2], fill: shade }],
  };
  const data = [minutes, held(predicted, 1), held(predicted, 2), held(predicted, 3), held(usgs, 1), held(usgs, 2)];
  plot(element, issued.length === 0, options, data);
}

export function drawActivity(element, { minutes, series, baseline, was_listening }) {
  const kinds = Object.keys(CLASS_COLOURS).filter((kind) => kind !== "unclassed" || series[kind].some(Boolean));
  const paths = uPlot.paths.bars({ size: [0.85], align: 1 });
  // Stacked by drawing the running totals, tallest first. The legend still gives each class's own count.
  let totals = minutes.map(() => 0);
  const bars = kinds.map((kind) => {
    totals = totals.map((total, index) => (series[kind][index] == null ? null : total + series[kind][index]));
    const value = (_, __, ___, index) => series[kind][index] ?? "";
    const fill = themeColour(CLASS_COLOURS[kind]);
    return { totals, look: { label: element.dataset[kind], paths, fill, width: 0, points: { show: false }, value } };
  }).reverse();
  const usual = { label: element.dataset.baseline, stroke: themeColour("text"), dash: [5, 4], points: { show: false }, value: oneDecimal };
  const options = {
    scales: { x: { time: false, range: [minutes[0], Math.max(10, minutes.at(-1) + 1)] }, y: { range: (_, __, most) => [0, Math.max(5, 1.05 * most)] } },
    axes: [axis({ label: element.dataset.axis, labelSize: 16, size: 26 }), axis({ size: 48 })],
    series: [{ label: " ", value: (_, minute) => (minute == null ? "" : `${minute} min`) }, ...bars.map((bar) => bar.look), usual],
  };
  plot(element, !was_listening, options, [minutes, ...bars.map((bar) => bar.totals), minutes.map(() => baseline)]);
}

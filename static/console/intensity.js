// The intensity scale as USGS shows it. The badge colours themselves are in console.css.

const NUMERALS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"];
const RAMP = ["#ffffff", "#bfccff", "#a0e6ff", "#80ffff", "#7aff93", "#ffff00", "#ffc800", "#ff9100", "#ff0000", "#c80000"];

/** The whole level, 1 to 12, rounding half up; 0 where there is no value. */
export const level = (value) => (value == null ? 0 : Math.min(12, Math.max(1, Math.floor(value + 0.5))));

export const numeral = (value) => NUMERALS[level(value) - 1] ?? "–";

/** ShakeMap's colour for an area. */
export const rampColour = (value) => RAMP[Math.min(level(value), RAMP.length) - 1];

export function setBadge(element, value) {
  element.dataset.level = level(value);
  element.textContent = numeral(value);
}

/** A badge's background and text colours, for drawing it on a canvas. */
export function badgeColours(value) {
  const probe = document.body.appendChild(Object.assign(document.createElement("span"), { className: "badge" }));
  setBadge(probe, value);
  const { backgroundColor, color } = getComputedStyle(probe);
  probe.remove();
  return { background: backgroundColor, text: color };
}

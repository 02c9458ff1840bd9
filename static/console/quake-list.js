// The list beside the map, and the card that a selected quake opens.

import { setBadge } from "./intensity.js";

const DISAGREEMENT = 2;
const DAY_MS = 86_400_000;
const UNITS = { year: 365 * DAY_MS, month: 30 * DAY_MS, day: DAY_MS, hour: 3_600_000, minute: 60_000, second: 1000 };

const language = document.documentElement.lang;
const relative = new Intl.RelativeTimeFormat(language, { style: "short" });
const decimal = new Intl.NumberFormat(language, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const percent = new Intl.NumberFormat(language, { style: "percent" });

const disagreement = ({ usgs, cdi_predicted, mmi_predicted, cdi_usgs }) =>
  usgs == null || cdi_predicted == null ? 0 : Math.abs(usgs - (cdi_usgs == null ? mmi_predicted : cdi_predicted));

/** The chance of VI or more, or USGS's word for it, fading over the days. Ties go to the stronger quake. */
function attention(quake) {
  const strength = Math.max((quake.cdi_predicted ?? 0) * (quake.p_felt ?? 0), quake.usgs ?? 0);
  const danger = Math.max(quake.p_strong ?? 0, quake.usgs >= 5.5 ? 0.5 : 0) + strength / 50;
  return danger * (0.05 + 0.5 ** (Math.max(0, Date.now() - quake.time) / (2 * DAY_MS)));
}

const ORDERS = { attention, disagreement, time: (quake) => quake.time, mag: (quake) => quake.mag ?? -Infinity };

export function sorted(quakes, order) {
  const keyed = quakes.map((quake) => [(ORDERS[order] ?? attention)(quake), quake]);
  return keyed.sort((a, b) => b[0] - a[0]).map(([, quake]) => quake);
}

function ago(time) {
  const elapsed = Math.max(0, Date.now() - time);
  const [unit, length] = Object.entries(UNITS).find(([, length]) => elapsed >= length) ?? ["second", 1000];
  return relative.format(-Math.floor(elapsed / length), unit);
}

/** Fill a copy of one of the page's templates. Everything goes in as text. */
export function render(template, quake) {
  const element = template.content.firstElementChild.cloneNode(true);
  const isAssessed = quake.cdi_predicted != null;
  const texts = {
    mag: quake.mag == null ? "?" : decimal.format(quake.mag),
    place: quake.place || quake.code,
    ago: ago(quake.time),
    predicted: isAssessed ? decimal.format(quake.cdi_predicted) : "",
    usgs: quake.usgs == null ? "" : decimal.format(quake.usgs),
    strong: percent.format(quake.p_strong),
    posts: quake.posts?.toLocaleString(language),
  };
  const facts = {
    assessed: isAssessed,
    notable: quake.p_strong >= 0.05,
    unfelt: isAssessed && quake.p_felt < 0.2,
    heard: quake.basis === "seismic+posts",
    disagrees: disagreement(quake) >= DISAGREEMENT,
    shakemap: quake.cdi_usgs == null && quake.usgs != null,
  };
  const badges = { predicted: quake.cdi_predicted, usgs: quake.usgs };
  element.querySelectorAll("[data-text]").forEach((slot) => (slot.textContent = texts[slot.dataset.text]));
  element.querySelectorAll("[data-badge]").forEach((slot) => setBadge(slot, badges[slot.dataset.badge]));
  element.querySelectorAll("[data-if]").forEach((slot) => facts[slot.dataset.if] || slot.remove());
  element.querySelector("time").dateTime = new Date(quake.time).toISOString();
  element.querySelector("a").href = `/quakes/${encodeURIComponent(quake.code)}/`;
  element.dataset.code = quake.code;
  return element;
}

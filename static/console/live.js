// Keeps a page current, and says so when it cannot.

import { showTime } from "./clock.js";

const PULSE_MS = 1000;
const STALE_MS = 10_000;

const status = document.getElementById("pulse");
const stale = document.getElementById("stale");
const followers = [];
let lastHeard = Date.now();
let pulse = async () => (await (await get(status.dataset.url)).json()).position;

/** Fetch one of the site's addresses. Being sent to the login page counts as a failure. */
export async function get(url) {
  const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(30_000) });
  if (!response.ok) throw Object.assign(new Error(response.statusText), { response });
  return response;
}

/** Call `refresh` when there is news, at most once in `least` ms, and in any case once in `most` ms. */
export function onNews(refresh, { least = 0, most = 60_000 } = {}) {
  followers.push({ refresh, least, most, position: Number(status.dataset.position), at: Date.now() });
}

const lastSwapped = new WeakMap();

/** Replace an element's content with HTML from the server, keeping the keyboard's focus. */
export function swap(element, html) {
  // Each rendering has its own CSRF token, which is no reason to disturb the reader.
  const content = html.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
  if (lastSwapped.get(element) === content) return;
  lastSwapped.set(element, content);
  const controls = () => [...element.querySelectorAll("a, button, input, select, summary")];
  const focused = controls().indexOf(document.activeElement);
  element.innerHTML = html;
  controls()[focused]?.focus({ preventScroll: true });
}

/** Ask for news in a page's own way, where that saves a request. `ask` returns the change log's position. */
export const pulseBy = (ask) => (pulse = ask);

async function beat() {
  const position = await pulse();
  const isDue = ({ at, least, most, position: seen }) => Date.now() - at >= (seen === position ? most : least);
  await Promise.all(
    followers.filter(isDue).map(async (follower) => {
      await follower.refresh();
      Object.assign(follower, { position, at: Date.now() });
    }),
  );
  lastHeard = Date.now();
}

function showHealth() {
  const isStale = Date.now() - lastHeard > STALE_MS && !document.hidden;
  status.hidden = isStale;
  stale.hidden = !isStale;
  const since = stale.querySelector("time");
  since.dateTime = new Date(lastHeard).toISOString();
  if (isStale) showTime(since);
}

async function keepBeating() {
  const next = Date.now() + PULSE_MS;
  await beat().catch(() => {}); // It shows as staleness.
  setTimeout(keepBeating, next - Date.now());
}

setTimeout(keepBeating, PULSE_MS);
setInterval(showHealth, 1000);

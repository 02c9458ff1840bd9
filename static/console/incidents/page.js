// Keeps a page's [data-live] parts current, and sends its [data-in-place] forms without leaving it.
// Whatever can be typed in lies outside those parts, so an update never touches it.

import { onNews } from "../live.js";

const FEEDBACK_MS = 8000;
// A list must not shift under a pointer that is on its way to a button.
const AIMING_MS = 1200;

const feedback = document.getElementById("feedback");
const shown = new Map();
let turn = 0;
let aimedAt = 0;
let feedbackTimer;

// Each rendering has its own CSRF token and its own time, which are no reason to disturb the reader.
const contentOf = (part) => part.innerHTML.replace(/name="(csrfmiddlewaretoken|until)" value="[^"]*"/g, "");

function replace(part, fresh) {
  if (shown.get(part.id) === contentOf(fresh)) return;
  shown.set(part.id, contentOf(fresh));
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const item = focused?.closest(".report");
  // If the control has gone, focus goes to its report or the next: never to a button that does something else.
  const refuges = [focused?.id, item?.id, item?.nextElementSibling?.id, item?.previousElementSibling?.id];
  const address = focused?.getAttribute("href");
  const open = [...part.querySelectorAll("details[open]")].map((details) => details.id);

  part.className = fresh.className;
  part.replaceChildren(...fresh.childNodes);
  open.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
  const sameLink = address && [...part.querySelectorAll("a")].find((link) => link.getAttribute("href") === address);
  const candidates = refuges.map((id) => id && document.getElementById(id));
  [candidates[0], sameLink, ...candidates].find(Boolean)?.focus({ preventScroll: true });
  part.dispatchEvent(new Event("updated"));
}

function tell(text, tone) {
  clearTimeout(feedbackTimer);
  feedback?.replaceChildren(Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text }));
  feedbackTimer = setTimeout(() => feedback?.replaceChildren(), FEEDBACK_MS);
}

async function load(address, options) {
  const response = await fetch(address, { signal: AbortSignal.timeout(30_000), ...options });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // An error page has no live parts, and nor has the login page.
  if (!page.querySelector("[data-live]")) throw new Error(`No update at ${response.url}`);
  const refusal = page.querySelector(".flash.error");
  if (refusal) tell(refusal.textContent, "error");
  return { page, isRefused: Boolean(refusal) };
}

function show(page) {
  for (const part of document.querySelectorAll("[data-live]")) replace(part, page.getElementById(part.id));
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function followNews() {
  const mine = turn;
  const { page } = await load(location.href);
  for (let waits = 0; waits < 3 && Date.now() - aimedAt < AIMING_MS; waits++) await pause(AIMING_MS);
  // What the operator has done meanwhile brought a newer page, and the next round brings the rest.
  if (mine === turn) show(page);
}

/** Show the same page with another query, as the address bar then says. */
export async function visit(address) {
  const mine = ++turn;
  try {
    const { page } = await load(address);
    if (mine !== turn) return;
    turn++;
    if (String(address) !== location.href) history.pushState(null, "", address);
    show(page);
  } catch {
    tell(feedback.dataset.failed, "error");
  }
}

async function send(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  body.set("next", location.pathname + location.search);
  turn++;
  form.ariaBusy = true;
  try {
    // Not form.action: a field of that name hides it.
    const { page, isRefused } = await load(form.getAttribute("action"), { method: "POST", body });
    if (!isRefused) {
      form.reset();
      form.closest("details")?.removeAttribute("open");
      if (form.dataset.done) tell(form.dataset.done, "success");
    }
    turn++;
    show(page);
  } catch {
    tell(feedback.dataset.failed, "error");
  } finally {
    form.ariaBusy = null;
  }
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-in-place]")) return;
  event.preventDefault();
  if (!event.target.ariaBusy) send(event.target, event.submitter);
});

document.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target.matches("textarea")) target.form.requestSubmit();
  const menu = key === "Escape" && target.closest("details[open]");
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

document.addEventListener("pointermove", ({ target }) => {
  if (target.closest(".reports")) aimedAt = Date.now();
});

onNews(followNews, { least: 1500 });

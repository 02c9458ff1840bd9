// The labelling page. An answer shows the next post at once; the outbox saves it in the background.

import { Outbox } from "./outbox.js";
import { isShortcut } from "./shortcuts.js";

const REFRESH = 30_000;
// The outbox is nearly always empty again before anyone could read "Saving…".
const PATIENCE = 400;

const $ = (id) => document.getElementById(id);
const start = JSON.parse($("start").textContent);
const urls = $("labelling").dataset;
const buttons = [...document.querySelectorAll("[data-action]")];
const isVote = (action) => !["skip", "flag"].includes(action);

let hand = []; // The posts to label, the first of them on screen.
let empty = null; // The server's reason for having no more.
let recent = start.recent; // {post, action}, latest first.
let revising = null; // The entry of `recent` that is on screen instead, if any.
let progress = start.progress;
let shown = { post: null, since: 0 };
let isSlow = false;
let slowTimer;

const outbox = new Outbox({
  url: urls.answersUrl,
  user: start.user,
  batchSize: start.limits.answers,
  onReply: takeReply,
  onTrouble: render,
});

// Answering

function submit(post, action, details = {}) {
  if (!outbox.entries.length) {
    isSlow = false;
    clearTimeout(slowTimer);
    slowTimer = setTimeout(() => { isSlow = true; render(); }, PATIENCE);
  }
  outbox.add({ item: post.id, action, guidelines_version: start.guidelines_version, ...details });
}

function answer(action, note) {
  if (revising) {
    submit(revising.post, action);
    revising.action = action;
    revising = null;
  } else {
    const post = hand.shift();
    submit(post, action, { note, seconds: Math.round(performance.now() - shown.since) / 1000 });
    recent = [{ post, action }, ...recent].slice(0, start.limits.recent);
    if (isVote(action)) count(1);
    empty = null;
  }
  render();
  const glow = getComputedStyle(buttonFor(action)).getPropertyValue("--tone");
  buttonFor(action).animate({ boxShadow: [`0 0 0 4px ${glow}`, "0 0 0 0 transparent"] }, 350);
}

function undo() {
  const { post, action } = recent.shift();
  submit(post, "undo");
  if (isVote(action)) count(-1);
  hand.unshift(post);
  revising = null;
  render();
}

function browse(step) {
  const votes = recent.filter(({ action }) => isVote(action));
  revising = votes[Math.min(votes.indexOf(revising) + step, votes.length - 1)] ?? null;
  render();
}

function count(votes) {
  progress.mine += votes;
  progress.missing = Math.max(0, progress.missing - votes);
}

// Hearing from the server

function takeReply({ posts, empty: reason, refused = [] }) {
  refused.forEach(showRefusal);
  // The post on screen never changes under a finger that is already on its way down. Nor does one that an unsent
  // undo has brought back.
  const kept = hand.filter(({ id }, place) => place === 0 || outbox.has(id) || posts.some((post) => post.id === id));
  hand = [...kept, ...posts.filter(({ id }) => !outbox.has(id) && !kept.some((post) => post.id === id))];
  empty = reason;
  render();
}

function showRefusal({ item, reason }) {
  const notice = $("refusal").content.firstElementChild.cloneNode(true);
  notice.querySelector("span").textContent = reason;
  notice.querySelector("q").textContent = recent.find(({ post }) => post.id === item)?.post.text.slice(0, 80) ?? "";
  notice.querySelector("button").onclick = () => notice.remove();
  $("refusals").append(notice);
  recent = recent.filter(({ post }) => post.id !== item);
  refreshProgress();
}

async function refreshProgress() {
  const response = await fetch(urls.progressUrl, { redirect: "manual" }).catch(() => null);
  if (!response?.ok) return; // The outbox reports trouble.
  const { guidelines_version: version, ...counts } = await response.json();
  if (!outbox.entries.length) progress = counts;
  $("new-guidelines").hidden = version === start.guidelines_version;
  render();
}

// Drawing

const buttonFor = (action) => buttons.find((button) => button.dataset.action === action);

function render() {
  const post = revising?.post ?? hand[0];
  if (post && post !== shown.post) showPost(post);
  shown.post = post;
  $("post").hidden = !post;
  $("revising").hidden = !revising;
  $("waiting").hidden = Boolean(post || empty);
  $("empty").hidden = Boolean(post || !empty);
  $("reason").textContent = empty?.message;
  $("unskip").hidden = !empty?.has_skipped;

  for (const button of buttons) {
    button.disabled = !post || (revising && !isVote(button.dataset.action));
    button.classList.toggle("chosen", button.dataset.action === revising?.action);
  }
  $("undo").disabled = !recent.length;

  Object.assign($("progress"), { max: progress.wanted || 1, value: progress.wanted - progress.missing });
  $("mine").textContent = progress.mine.toLocaleString();
  $("missing").textContent = progress.missing.toLocaleString();
  renderSaving();
  renderRecent();
}

function showPost(post) {
  shown.since = performance.now();
  $("event").textContent = post.event || $("event").dataset.unnamed;
  Object.assign($("text"), { textContent: post.text, lang: post.lang, scrollTop: 0 });
  $("text").animate({ opacity: [0.3, 1] }, 120);
}

function renderSaving() {
  const pending = outbox.entries.length;
  const status = pending && outbox.trouble ? "failing" : pending && isSlow ? "saving" : "saved";
  $("pending").textContent = pending;
  for (const pill of document.querySelectorAll("[data-status]")) pill.hidden = pill.dataset.status !== status;
  for (const notice of document.querySelectorAll("[data-trouble]")) notice.hidden = notice.dataset.trouble !== outbox.trouble;
}

function renderRecent() {
  const list = $("recent").querySelector("ol");
  $("recent").hidden = !recent.length;
  // Rows are reused, so that the keyboard focus survives.
  while (list.children.length < recent.length) list.append($("answer").content.cloneNode(true));
  while (list.children.length > recent.length) list.lastElementChild.remove();
  recent.forEach((entry, place) => {
    const row = list.children[place].firstElementChild;
    const [pill, excerpt, unsaved] = row.children;
    Object.assign(pill, { className: `pill ${entry.action}`, textContent: buttonFor(entry.action).dataset.name });
    excerpt.textContent = entry.post.text;
    unsaved.hidden = !(outbox.has(entry.post.id) && (isSlow || outbox.trouble));
    row.disabled = !isVote(entry.action);
    row.ariaCurrent = entry === revising;
    row.onclick = () => {
      revising = entry === revising ? null : entry;
      render();
      $("post").scrollIntoView({ block: "nearest" });
    };
  });
}

// Controls

for (const button of buttons) button.onclick = () => answer(button.dataset.action);
$("undo").onclick = undo;
$("guide").onclick = () => {
  const isOutOfSight = $("guidelines").getBoundingClientRect().top > innerHeight / 2;
  $("guidelines").open = isOutOfSight || !$("guidelines").open;
  if (isOutOfSight) $("guidelines").scrollIntoView();
};

buttonFor("flag").onclick = () => {
  $("note").value = "";
  $("flagging").showModal();
};
$("flagging").onsubmit = ({ submitter }) => {
  $("note").blur(); // Or the closed dialog's field would swallow a key pressed straight after.
  if (submitter.value !== "cancel") answer("flag", $("note").value);
};

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: 1, ArrowRight: -1, Escape: -Infinity }[event.key];
  if (step && isShortcut(event)) browse(step);
});

addEventListener("beforeunload", (event) => {
  if (outbox.entries.length && outbox.trouble) event.preventDefault();
});

setInterval(() => {
  if (document.hidden) return;
  // Only while there is nothing to label, or a page left open would hold its posts for ever.
  if (!hand.length) outbox.send();
  refreshProgress();
}, REFRESH);

takeReply(start.hand);
if (outbox.entries.length) outbox.send();

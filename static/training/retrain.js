// Keeps the count of the data in step with the form.

const form = document.getElementById("retrain");
const readiness = document.getElementById("readiness");
const start = form.querySelector("button");
let asked = 0;

async function recount() {
  const turn = ++asked;
  const choices = new URLSearchParams(new FormData(form));
  choices.delete("csrfmiddlewaretoken");
  readiness.ariaBusy = true;
  const response = await fetch(`${form.dataset.readiness}?${choices}`, { redirect: "error" }).catch(() => null);
  const html = response?.ok ? await response.text() : "<p>The data could not be counted. Reload the page.</p>";
  if (turn !== asked) return;
  readiness.innerHTML = html;
  readiness.ariaBusy = false;
  start.disabled = Boolean(readiness.querySelector("[data-obstacle]"));
}

form.addEventListener("change", recount);
recount();

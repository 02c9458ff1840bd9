// Times come from the server in UTC, and are shown in UTC or the viewer's zone, as the viewer last chose.

const chooser = document.getElementById("clock");
chooser.value = new URLSearchParams(location.search).get("clock") ?? localStorage.getItem("clock") ?? "utc";
chooser.value ||= "utc";

let format;

export function showTime(element) {
  const part = Object.fromEntries(format.formatToParts(new Date(element.dateTime)).map((p) => [p.type, p.value]));
  element.textContent = `${part.year}-${part.month}-${part.day} ${part.hour}:${part.minute}:${part.second} ${part.timeZoneName}`;
}

export const showTimes = (root = document) => root.querySelectorAll("time.moment").forEach(showTime);

function setClock() {
  const digits = Object.fromEntries(["month", "day", "hour", "minute", "second"].map((unit) => [unit, "2-digit"]));
  const timeZone = chooser.value === "utc" ? "UTC" : undefined;
  format = new Intl.DateTimeFormat("en-GB", { year: "numeric", ...digits, timeZoneName: "short", timeZone });
  showTimes();
}

chooser.addEventListener("change", () => {
  localStorage.setItem("clock", chooser.value);
  const url = new URL(location);
  url.searchParams.set("clock", chooser.value);
  history.replaceState(null, "", url);
  setClock();
});
setClock();

// Whatever part of a page is fetched later gets the same treatment.
new MutationObserver((changes) => {
  for (const node of changes.flatMap((change) => [...change.addedNodes])) {
    if (node instanceof Element) showTimes(node);
  }
}).observe(document.body, { childList: true, subtree: true });

// The strip at the top of every console page: strong quakes to acknowledge, dead sources, late workers.

import { get, onNews, swap } from "./live.js";

const banner = document.getElementById("banner");
const sound = document.getElementById("sound");
let audio;

onNews(async () => swap(banner, await (await get(banner.dataset.url)).text()), { least: 5000, most: 10_000 });

function chime() {
  audio ??= new AudioContext();
  audio.resume();
  for (const [step, frequency] of [880, 660, 880].entries()) {
    const tone = new OscillatorNode(audio, { frequency });
    tone.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
    tone.start(audio.currentTime + 0.2 * step);
    tone.stop(audio.currentTime + 0.2 * step + 0.18);
  }
}

sound.checked = localStorage.getItem("sound") === "on";
sound.addEventListener("change", () => {
  localStorage.setItem("sound", sound.checked ? "on" : "off");
  if (sound.checked) chime();
});
setInterval(() => sound.checked && banner.querySelector(".announcement") && chime(), 4000);

// Acknowledge without leaving the page, so that the map keeps its view.
banner.addEventListener("submit", async (event) => {
  event.preventDefault();
  const response = await fetch(event.target.action, { method: "POST", body: new FormData(event.target) });
  if (response.ok && response.url.endsWith(banner.dataset.url)) swap(banner, await response.text());
});

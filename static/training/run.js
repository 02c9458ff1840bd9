// Follows a run until it ends.

const isUnderWay = () => ["queued", "running"].includes(document.getElementById("state").dataset.state);

async function refresh() {
  const response = await fetch(location.href, { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const id of ["state", "log"]) {
    const [shown, latest] = [document, fresh].map((page) => page.getElementById(id));
    Object.assign(shown.dataset, latest.dataset);
    // Untouched unless it has changed, or a screen reader would repeat it every second.
    if (shown.innerHTML !== latest.innerHTML) shown.replaceChildren(...latest.childNodes);
  }
}

while (isUnderWay()) {
  await new Promise((resolve) => setTimeout(resolve, 1000));
  document.getElementById("unreachable").hidden = await refresh().then(() => true, () => false);
}
document.getElementById("controls").hidden = true;

// Keeps the page current, and says so when it cannot: a frozen "Listening" would mislead.

const EVERY = 5000;

async function refresh() {
  let fresh = null;
  try {
    const response = await fetch(location.pathname, { signal: AbortSignal.timeout(2 * EVERY) });
    fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("status");
  } catch {
    // Shown below.
  }
  const shown = document.getElementById("status");
  if (fresh && !fresh.isEqualNode(shown)) shown.replaceWith(fresh);
  document.getElementById("stale").hidden = Boolean(fresh);
  setTimeout(refresh, EVERY);
}

setTimeout(refresh, EVERY);

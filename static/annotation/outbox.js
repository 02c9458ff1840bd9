// Answers on their way to the server. Each stays in localStorage until the server has it, so that it outlives a
// failed request, a reload or a lost login. The server takes the same answer twice without harm.

const TIMEOUT = 15_000;
const FIRST_RETRY = 500;
const SLOWEST_RETRY = 10_000;

export class Outbox {
  // Why sending fails: "network", "login" or "access". Null while it works.
  trouble = null;
  #isSending = false;
  #delay = FIRST_RETRY;
  #retry;
  #serial = 0;

  constructor({ url, user, batchSize, onReply, onTrouble }) {
    Object.assign(this, { url, user, batchSize, onReply, onTrouble });
    this.prefix = `answer ${user} ${url} `;
    // One key per answer, so that two tabs cannot overwrite each other's.
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    this.entries = keys.sort().map((key) => ({ key, answer: JSON.parse(localStorage[key]) }));
    addEventListener("online", () => this.send());
  }

  has(item) {
    return this.entries.some(({ answer }) => answer.item === item);
  }

  add(answer) {
    const key = `${this.prefix}${Date.now()} ${String(this.#serial++).padStart(6, "0")}`;
    this.entries.push({ key, answer });
    this.send();
    localStorage[key] = JSON.stringify(answer);
  }

  // With nothing waiting, this just renews the leases and asks for posts.
  async send() {
    if (this.#isSending) return;
    this.#isSending = true;
    clearTimeout(this.#retry);
    const batch = this.entries.slice(0, this.batchSize);
    const { reply, trouble = null } = await this.#post(batch.map(({ answer }) => answer));
    this.#isSending = false;
    this.trouble = trouble;

    if (trouble) {
      this.#retry = setTimeout(() => this.send(), this.#delay);
      this.#delay = Math.min(2 * this.#delay, SLOWEST_RETRY);
      this.onTrouble();
      return;
    }
    this.#delay = FIRST_RETRY;
    for (const { key } of this.entries.splice(0, batch.length)) localStorage.removeItem(key);
    if (this.entries.length) this.send();
    this.onReply(reply);
  }

  async #post(answers) {
    try {
      const response = await fetch(this.url, {
        method: "POST",
        // Read each time, because logging in again changes it.
        headers: { "Content-Type": "application/json", "X-CSRFToken": /\bcsrftoken=(\w+)/.exec(document.cookie)?.[1] },
        body: JSON.stringify({ user: this.user, answers }),
        redirect: "manual",
        signal: AbortSignal.timeout(TIMEOUT),
      });
      if (response.ok) return { reply: await response.json() };
      if (response.type === "opaqueredirect" || response.status === 403) return { trouble: "login" };
      return { trouble: response.status === 404 ? "access" : "network" };
    } catch {
      return { trouble: "network" };
    }
  }
}

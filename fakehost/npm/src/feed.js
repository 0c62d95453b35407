/** @import { Wire } from "./index.js" */
/** @import { Link } from "./link.js" */
import { query } from "./link.js";

/**
 * The host's events, in order and once each. They come from the journal: a plugin lives inside the
 * host's process, where no fault of the HTTP event stream can reach it.
 */
export class Feed {
  /** How many events have been delivered. */
  delivered = 0;
  #link;
  #deliver;
  #after = 0;
  #stop = async () => {};

  /**
   * @param {Link} link
   * @param {(event: Wire) => void} deliver
   */
  constructor(link, deliver) {
    this.#link = link;
    this.#deliver = deliver;
  }

  /** Starts to deliver the events that follow. */
  async start() {
    this.#after = (await this.#link.own("GET", `/_fakehost/journal${query({ kind: "event" })}`)).last;
    const following = new AbortController();
    // It ends by failing: when it is stopped, or when the fake is gone.
    const ended = this.#follow(following.signal).catch(() => {});
    this.#stop = () => {
      following.abort();
      return ended;
    };
  }

  stop() {
    return this.#stop();
  }

  /** Delivers every event so far. Calls may overlap. */
  async catchUp() {
    const { entries } = await this.#link.own("GET", `/_fakehost/journal${this.#unseen()}`);
    for (const { seq, event } of entries) {
      if (seq <= this.#after) continue;
      this.#after = seq;
      this.delivered++;
      this.#deliver(event);
    }
  }

  /** @param {AbortSignal} signal */
  async #follow(signal) {
    for (;;) {
      await this.#link.own("GET", `/_fakehost/journal/await${this.#unseen()}`, undefined, signal);
      await this.catchUp();
    }
  }

  #unseen() {
    return query({ kind: "event", after: this.#after });
  }
}

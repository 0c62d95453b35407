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
  #after;
  #following = new AbortController();

  /**
   * Starts to deliver the events that follow.
   * @param {Link} link
   * @param {(event: Wire) => void} deliver
   */
  static async follow(link, deliver) {
    const { last } = await link.own("GET", `/_fakehost/journal${query({ kind: "event" })}`);
    return new Feed(link, deliver, last);
  }

  /**
   * @param {Link} link
   * @param {(event: Wire) => void} deliver
   * @param {number} after
   */
  constructor(link, deliver, after) {
    this.#link = link;
    this.#deliver = deliver;
    this.#after = after;
    // It ends by failing: when it is closed, or when the fake is gone.
    this.#follow().catch(() => {});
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

  close() {
    this.#following.abort();
  }

  async #follow() {
    for (;;) {
      await this.#link.own(
        "GET",
        `/_fakehost/journal/await${this.#unseen()}`,
        undefined,
        this.#following.signal,
      );
      await this.catchUp();
    }
  }

  #unseen() {
    return query({ kind: "event", after: this.#after });
  }
}

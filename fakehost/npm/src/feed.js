/** @import { Entry, Wire } from "./index.js" */
/** @import { Link } from "./link.js" */
import { setImmediate, setTimeout } from "node:timers/promises";
import { query } from "./link.js";

/** For about how many milliseconds events wait for calls. A fault can hold a call for ever. */
const longestYield = 200;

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
  #calls = 0;
  #catchingUp = Promise.resolve();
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

  /** Delivers every event so far. Calls that overlap end in the order in which they began. */
  catchUp() {
    const caughtUp = this.#catchingUp.then(async () => this.#deliverAll(await this.#read()));
    this.#catchingUp = caughtUp.catch(() => {});
    return caughtUp;
  }

  /**
   * Lets a plugin's call overtake the events, as a call that never leaves the process does.
   * @param {Promise<unknown>} call
   */
  yieldTo(call) {
    this.#calls++;
    call.catch(() => {}).then(() => this.#calls--);
  }

  /** @returns {Promise<Entry[]>} */
  async #read() {
    return (await this.#link.own("GET", `/_fakehost/journal${this.#unseen()}`)).entries;
  }

  /**
   * Each event gets a turn of the event loop to itself, so its handler has begun before the next.
   * @param {Entry[]} entries
   */
  async #deliverAll(entries) {
    for (const { seq, event } of entries) {
      if (seq <= this.#after) continue;
      this.#after = seq;
      this.delivered++;
      this.#deliver(event);
      await setImmediate();
    }
  }

  /** @param {AbortSignal} signal */
  async #follow(signal) {
    for (;;) {
      await this.#link.own("GET", `/_fakehost/journal/await${this.#unseen()}`, undefined, signal);
      const entries = await this.#read();
      for (let waited = 0; this.#calls > 0 && waited < longestYield; waited++) await setTimeout(1);
      await this.#deliverAll(entries);
    }
  }

  #unseen() {
    return query({ kind: "event", after: this.#after });
  }
}

// The rows of one view of one version of the table, fetched a page at a time.
import { ask, report } from "./api.js";

const PAGE_CELLS = 1500;
const KEPT_PAGES = 24;

export class Pages {
  total = null;
  #pages = new Map();
  #fetching = false;
  #failed = false;

  constructor(episode, view, arrived) {
    Object.assign(this, { episode, view, arrived });
    this.size = Math.max(20, Math.min(100, Math.floor(PAGE_CELLS / episode.columns.length)));
  }

  row(index) {
    return this.#pages.get(Math.floor(index / this.size))?.[index % this.size];
  }

  /** Whether rows `first` to `last` are all here. If not, one page is fetched, so a fast scroll queues nothing. */
  ensure(first, last) {
    const end = Math.floor(Math.min(last, (this.total ?? Infinity) - 1) / this.size);
    for (let page = Math.floor(first / this.size); page <= end; page++) {
      if (this.#pages.has(page)) continue;
      if (!this.#fetching && !this.#failed) this.#fetch(page);
      return false;
    }
    return this.total !== null;
  }

  async #fetch(page) {
    this.#fetching = true;
    try {
      const { total, rows } = await ask("rows", { view: this.view, offset: page * this.size, limit: this.size });
      this.total = total;
      this.#pages.set(page, rows);
      if (this.#pages.size > KEPT_PAGES) this.#pages.delete(this.#pages.keys().next().value);
    } catch (error) {
      this.#failed = true;
      setTimeout(() => (this.#failed = false), 2000);
      return report(error, "The rows could not be loaded.");
    } finally {
      this.#fetching = false;
    }
    this.arrived();
  }
}

// Marks a lost update: a write that comes from a value which has changed since it was read.

const { Object, list } = require('./intrinsics.js');
const { follow } = require('./paths.js');
const probes = require('./probes.js');
const { Mark } = require('./settings.js');
const { NONE, running } = require('./stack.js');
const { addMark, nextStep } = require('./tables.js');

/**
 * @typedef {import('./paths.js').Reached} Reached
 * @typedef {() => unknown[]} Path
 */

/** @type {(path: Path, variable: string) => Reached | null} The name is empty for a property. */
function placeNow(path, variable) {
  try {
    const place = follow(path());
    if (variable) place.key = variable;
    return place.obstacle ? null : place;
  } catch {
    return null; // It is not initialized yet.
  }
}

/** @type {(one: Reached, other: Reached) => boolean} */
const isSamePlace = (one, other) => one.holder === other.holder && one.key === other.key;

/** What one call of an async function has read, and has not since read again or written. */
class StaleReads {
  /** @type {{ site: number, job: number, step: number, place: Reached }[]} */
  #reads = list();

  /**
   * A read with no site is one that no write depends on.
   * @type {(site: number, path: Path, variable: string) => void}
   */
  read(site, path, variable) {
    if (site === NONE && this.#reads.length === 0) return;
    const place = placeNow(path, variable);
    this.#forget(
      (old) =>
        old.site === site || (!!place && old.job !== running.job && isSamePlace(old.place, place)),
    );
    if (place && site !== NONE)
      this.#reads.push({ site, job: running.job, step: nextStep() - 1, place });
  }

  /**
   * The write comes from the reads at `sources`. The value is all of it, or an operand as of `+=`.
   * @type {<T>(value: T, path: Path, variable: string, site: number, sources: number[],
   *   isOperand: boolean) => T}
   */
  check(value, path, variable, site, sources, isOperand) {
    const now = placeNow(path, variable);
    for (let i = 0; now && i < sources.length; i++) {
      const read = this.#reads.find((each) => each.site === sources[i]);
      if (!read || read.job === running.job || !isSamePlace(read.place, now)) continue;
      // Putting back what was saved is no update.
      const isRestored = !isOperand && Object.is(read.place.value, value);
      if (isRestored || Object.is(read.place.value, now.value)) continue;
      addMark(read.step, Mark.STALE_READ, read.site, NONE);
      addMark(nextStep() - 1, Mark.LOST_UPDATE, site, NONE);
      break;
    }
    return value;
  }

  /** @type {<T>(result: T, path: Path, variable: string) => T} */
  wrote(result, path, variable) {
    const place = this.#reads.length > 0 && placeNow(path, variable);
    if (place) this.#forget((old) => isSamePlace(old.place, place));
    return result;
  }

  /** @param {(read: { site: number, job: number, step: number, place: Reached }) => boolean} isOutdated */
  #forget(isOutdated) {
    const reads = this.#reads;
    for (let i = reads.length - 1; i >= 0; i--) {
      if (!isOutdated(reads[i])) continue;
      reads[i] = reads[reads.length - 1];
      reads.pop();
    }
  }
}

probes.staleReads = () => new StaleReads();

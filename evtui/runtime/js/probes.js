// The object that the probes in the program talk to. Its methods are added by the files that
// own them; the fields are here because probes touch them directly.

/**
 * @type {{ on: boolean, depth: number, laps: number, calls: number, deepCalls: number } &
 *   Record<string, any>}
 */
module.exports = {
  /** Whether statements are being recorded, rather than folded. */
  on: true,
  depth: 0,
  /** Calls and loop laps that the clock has not yet been charged for. */
  laps: 0,
  calls: 0,
  deepCalls: 0,
};

// What the shared runtime needs from a recorder. Its `main.js` fills these in before it loads the
// rest.

/**
 * @typedef {object} Ports
 * @property {{ ask: (name: string, ...given: unknown[]) => any, makeRoom: () => void }} channel
 * @property {{ now(site?: number): number, advance(ms: number): void, beginCallback(): void,
 *   meter(name: string): () => void, noteCountedLaps?(): void }} clock
 * @property {{ isError: Fn, outcomeOf: Fn, specialText: Fn, unwrap: Fn, asPlainProperty?: Fn }}
 *   internals What the language cannot see in a value.
 */

module.exports = /** @type {Ports} */ ({});

// Filled in by the loader, with what `bundle.py` sends.

/**
 * @typedef {{ offset: number, rows: number, size: number, cell: number }} RingPlan
 * @typedef {{ first: number, cold: number, warm: number, cold_uses: number }} Cost
 * @typedef {object} Settings
 * @property {Host} host
 * @property {string} path
 * @property {number} stepsPerCallback
 * @property {Record<'folder' | 'preload' | 'option' | 'stackOption' | 'path' | 'pathPrefix' |
 *   'stderr' | 'runtimeName' | 'binding' | 'questions', string> & Record<'showsInternals' |
 *   'passesThrough' | 'hasWindow', boolean> & { tables: string[], frameMs: number,
 *   mostNodes: number, outputs: string[] }} live
 * @property {{ bound: number, mostOperations: number, logsAll: boolean, logsScripts: boolean,
 *   heldNote: string, holds: { key: number, isAtStart: boolean, timers: number, after: number,
 *   isExact: boolean }[] }} late
 * @property {boolean} isInspected
 * @property {boolean} isRacing
 * @property {boolean} isExplored
 * @property {number} heavyWorkMs
 * @property {number} shortestMeasuredMs
 * @property {number} workFactor
 * @property {number} loaded How many characters of the runtime have been compiled.
 * @property {{ known: number[][], goesOnFrom: number | null }} measurements
 * @property {Record<'dateMs' | 'reading' | 'earlyMs' | 'stallMs' | 'driftMs' | 'pace', number> &
 *   { spendsLightWork: boolean }} skew
 * @property {string[]} argv
 * @property {Record<string, string>} env
 * @property {Record<string, Cost>} costs
 * @property {Record<string, Cost>} hidden
 * @property {number} epoch
 * @property {number} latency
 * @property {{ cells: number, clock: number, mailbox: number, rings: Record<string, RingPlan> }}
 *   layout
 * @property {number} NO_SITE
 */

module.exports = /** @type {Settings & Enums} */ ({});

// The program's call stack. A frame gets a row only once a step or a job refers to it.

const probes = require('./probes.js');
const { isInspected } = require('./settings.js');
const { addFrame } = require('./tables.js');

/**
 * Where something was scheduled. `posted` is what `scheduler.yield()` inherits from its task.
 * @typedef {{ frame: number, site: number, job: number, posted: any }} Origin
 * @typedef {{ viewpoint: number, evaluate: (code: string) => unknown }} Sight A way into a frame's
 *   scope.
 */

const NONE = -1;
const MAX_DEPTH = 1 << 17;
const DEEPEST_INLINED = 5;
const functionAt = new Int32Array(MAX_DEPTH);
const frameAt = new Int32Array(MAX_DEPTH).fill(NONE);
const siteAt = new Int32Array(MAX_DEPTH).fill(NONE);
/** @type {(Sight | null)[]} */
const sightAt = Object.setPrototypeOf([], null);
/** @type {Origin} */
const NOWHERE = { frame: NONE, site: NONE, job: NONE, posted: null };
const running = { job: NONE, posted: /** @type {any} */ (null) };

/**
 * Push a frame. Returns the depth to go back to.
 * @param {number} fn
 */
function enter(fn) {
  const depth = ++probes.depth;
  functionAt[depth] = siteAt[depth] = fn;
  frameAt[depth] = NONE;
  if (isInspected) sightAt[depth] = null;
  probes.calls++;
  if (depth > DEEPEST_INLINED) probes.deepCalls++;
  return depth - 1;
}

function currentFrame() {
  const depth = probes.depth;
  let known = depth;
  while (known > 0 && frameAt[known] === NONE) known--;
  for (; known < depth; known++) {
    frameAt[known + 1] = addFrame(functionAt[known + 1], frameAt[known], siteAt[known]);
  }
  return frameAt[depth];
}

/** While steps are folded, all that is known is the function. */
const currentSite = () => (probes.on || probes.depth === 0 ? siteAt : functionAt)[probes.depth];

/** The statement that is running, if that is known. */
const currentStatement = () => (probes.on && probes.depth > 0 ? siteAt[probes.depth] : NONE);

/** @returns {Origin} */
const origin = (site = currentSite()) => ({
  frame: currentFrame(),
  site,
  job: running.job,
  posted: running.posted,
});

/** One call of a generator, whose frame leaves the stack at each `yield`. */
class GeneratorCall {
  fn;
  depthBelow = NONE;
  /** @type {Sight | null} */
  sight = null;

  /** @param {number} fn */
  constructor(fn) {
    this.fn = fn;
    this.back();
  }

  /** @param {unknown} [value] */
  back(value) {
    if (this.depthBelow !== NONE) return value;
    this.depthBelow = enter(this.fn);
    if (isInspected) sightAt[probes.depth] = this.sight;
    return value;
  }

  /** @param {unknown} [value] */
  away(value) {
    if (this.depthBelow === NONE) return value;
    if (isInspected) this.sight = sightAt[this.depthBelow + 1];
    probes.depth = this.depthBelow;
    this.depthBelow = NONE;
    return value;
  }
}

probes.enter = enter;
probes.generator = (/** @type {number} */ fn) => new GeneratorCall(fn);

module.exports = {
  NONE,
  NOWHERE,
  GeneratorCall,
  currentFrame,
  currentSite,
  currentStatement,
  enter,
  origin,
  running,
  sightAt,
  siteAt,
};

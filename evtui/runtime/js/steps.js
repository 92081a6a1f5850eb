// Records statement steps, and folds them when there are too many to be of use.

const { clock } = require('./ports.js');
const { cells } = require('./memory.js');
const probes = require('./probes.js');
const { NO_SITE, Slot, StepKind, stepsPerCallback } = require('./settings.js');
const { NONE, currentFrame, running, siteAt } = require('./stack.js');
const { addStep } = require('./tables.js');

/** Past this many statement steps in the whole run, memory matters more than detail. */
const STEPS_PER_RUN = 5_000_000;
const SMALL_ALLOWANCE = 1000;
/** A helper with a short loop, called from a long one, must not unfold for ever. */
const SPARE_UNFOLDS = 2;

const { STATEMENT } = StepKind;
let allowance = 0;
let recorded = 0;
let spareUnfolds = 0;
let shallowestUnfold = 0;

/** Changes to the page wait here for the next step, so that folded code records none. */
const unrecorded = { write: /** @type {(() => void) | null} */ (null) };
const observer = {
  beforeStep: /** @type {((kind: number, site: number) => void) | null} */ (null),
};

/**
 * A step between callbacks' code, where the stack is empty.
 * @param {number} kind
 * @param {number} site
 */
function mark(kind, site) {
  unrecorded.write?.();
  cells[Slot.STATEMENTS] = recorded;
  observer.beforeStep?.(kind, site === NONE ? NO_SITE : site);
  addStep(clock.now(), kind, site === NONE ? NO_SITE : site, NONE, 0, running.job);
}

/**
 * @param {number} kind
 * @param {number} site
 */
function record(kind, site) {
  unrecorded.write?.();
  observer.beforeStep?.(kind, site);
  siteAt[probes.depth] = site;
  addStep(clock.now(site), kind, site, currentFrame(), probes.depth, running.job);
}

/** A step in the middle of the statement that is running. @param {number} time */
function interject(time) {
  const site = siteAt[probes.depth];
  unrecorded.write?.();
  observer.beforeStep?.(StepKind.HAPPENING, site);
  addStep(time, StepKind.HAPPENING, site, currentFrame(), probes.depth, running.job);
}

/**
 * @param {number} kind
 * @param {number} site
 */
function fold(kind, site) {
  record(kind, site);
  probes.on = false;
}

/** @param {number} site */
function at(site) {
  recorded++;
  if (allowance-- > 0) record(STATEMENT, site);
  else fold(StepKind.FOLDED_WORK, site);
}

function unfold() {
  probes.on = true;
  if (allowance < SMALL_ALLOWANCE) allowance = SMALL_ALLOWANCE;
}

/** Show the statements that follow a long loop. */
function unfoldAfterLoop() {
  if (probes.depth < shallowestUnfold || probes.depth === 1 || spareUnfolds-- > 0) {
    if (probes.depth < shallowestUnfold) shallowestUnfold = probes.depth;
    unfold();
  }
}

function beginCallback() {
  probes.on = true;
  allowance = recorded < STEPS_PER_RUN ? stepsPerCallback : SMALL_ALLOWANCE;
  spareUnfolds = SPARE_UNFOLDS;
  shallowestUnfold = 1 << 20;
}

probes.at = at;

/** A statement that runs once at most, and so is always worth a step. */
probes.once = (/** @type {number} */ site) => {
  unfold();
  at(site);
};

module.exports = {
  at,
  beginCallback,
  fold,
  interject,
  mark,
  observer,
  unfoldAfterLoop,
  unrecorded,
};

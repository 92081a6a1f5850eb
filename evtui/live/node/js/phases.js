// Writes the entries to phases. Node shows only those that run a callback, so the rest are
// inferred.

const clock = require('./clock.js');
const { Math, list } = require('../../../runtime/js/intrinsics.js');
const { NO_SITE, Stage, StepKind } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { addStep } = require('../../../runtime/js/tables.js');
const { performance } = require('./node.js');

const { PENDING, IDLE_PREPARE, POLL, CHECK, CLOSE, TIMERS } = Stage;
const CYCLE = list();
CYCLE.push(PENDING, IDLE_PREPARE, POLL, CHECK, CLOSE, TIMERS);
const POLL_PLACE = CYCLE.indexOf(POLL);
const { nodeTiming } = performance;

/** Where the loop is. */
const loop = { phase: Stage.MAIN, iteration: 0, isDrainCutShort: false };
/**
 * Where the trace is. `place` counts through the cycles, from the timers that precede the first.
 */
const shown = { phase: NONE, iteration: 0, place: CYCLE.length - 2, drain: NONE, busyUntil: 0 };

/** It rises just before poll. */
const loopCount = () => nodeTiming.uvMetricsInfo.loopCount;

/** @type {(time: number, stage: number, hasWork: boolean, iteration: number) => number} */
const addEntry = (time, stage, hasWork, iteration) =>
  addStep(time, StepKind.ENTRY + 2 * stage + +hasWork, NO_SITE, NONE, 0, NONE, iteration);

/** @param {number} now */
function passEmptyPhases(now) {
  const goal = loop.iteration * CYCLE.length + CYCLE.indexOf(loop.phase);
  let time = shown.busyUntil;
  for (let place = Math.max(shown.place + 1, goal - CYCLE.length); place <= goal; place++) {
    addEntry(time, CYCLE[place % CYCLE.length], place === goal, Math.floor(place / CYCLE.length));
    if (place % CYCLE.length === POLL_PLACE && now - time >= 1) {
      addStep(
        time,
        StepKind.WAIT,
        NO_SITE,
        NONE,
        0,
        NONE,
        Math.min(Math.floor(now - time), 2 ** 31 - 1),
      );
      time = now;
    }
  }
  const isAhead = goal > shown.place;
  if (isAhead) shown.place = goal;
  return isAhead;
}

/** Before a callback's first step. @param {number} drain */
function catchUp(drain) {
  if (loop.phase !== shown.phase || loop.iteration !== shown.iteration) {
    const now = clock.now();
    if (!CYCLE.includes(loop.phase) || !passEmptyPhases(now))
      addEntry(now, loop.phase, true, loop.iteration);
    shown.phase = loop.phase;
    shown.iteration = loop.iteration;
    shown.drain = NONE;
  }
  if (drain !== shown.drain && drain !== NONE) addEntry(clock.now(), drain, true, loop.iteration);
  shown.drain = drain;
}

/** @param {number} phase */
function arrive(phase) {
  const count = loopCount();
  const isBeforePoll =
    phase === PENDING &&
    loop.phase !== POLL &&
    !(loop.phase === PENDING && loop.iteration === count);
  loop.iteration = count + +isBeforePoll;
  loop.phase = phase;
  loop.isDrainCutShort = false;
}

/** A drain usually belongs to the callback before it. */
function arriveForDrain(isExpected = true) {
  if (!loop.isDrainCutShort && isExpected) return;
  const hasTurned = loopCount() > loop.iteration;
  // After an error, Node drains as the check phase opens, unless it is running timers or
  // immediates.
  if (loop.isDrainCutShort && (hasTurned || (loop.phase !== TIMERS && loop.phase !== CHECK)))
    arrive(CHECK);
  // WebAssembly's compiler settles promises with no callback of its own.
  else if (hasTurned) arrive(POLL);
  loop.isDrainCutShort = false;
}

module.exports = { arrive, arriveForDrain, catchUp, loop, loopCount, shown };

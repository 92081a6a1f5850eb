// Notices work that really takes time, such as a large sort. `model/vm/stopwatch.py` measures it.
// A run that is repeated is given the first one's measurements, so that it goes the same way.

const { ask, traffic } = require('./channel.js');
const { Math } = require('../../runtime/js/intrinsics.js');
const settings = require('../../runtime/js/settings.js');
const { addMeasurement, effectCount, nextStep } = require('../../runtime/js/tables.js');

const realTime = Date.now;
/** After these, only a statement that is new is likely to reach a new part of the runtime. */
const FIRST_EFFECTS = 40;

/** What the probes have counted, which tells their share of the time. */
const counted = { laps: 0, calls: 0, readings: 0, newSites: 0 };
let given = settings.measurements;
let replayed = 0;
let step = 0;
/** Counts the checkpoints since that step. With it, this names the same place in every run. */
let checkpoint = 0;
let lastLook = 0;
let lookAfter = 0;
let activityAtLook = 0;
let activityAtCheckpoint = 0;

/** Grows whenever the program has the runtime do something. */
const activity = () => effectCount() + traffic.turns + settings.loaded;

/** @param {number} before The activity at the last checkpoint. */
function measure(before) {
  const current = activity();
  const { laps, calls, readings } = counted;
  const { turns, characters } = traffic;
  const counts = [laps, calls, readings, turns, characters, settings.loaded];
  const isFamiliar = counted.newSites === 0 && effectCount() > FIRST_EFFECTS;
  const wasCold = !isFamiliar && current > activityAtLook;
  const answer = ask('measure', counts, wasCold, wasCold && current > before);
  counted.newSites = 0;
  lastLook = realTime();
  lookAfter = answer[1];
  activityAtLook = activity();
  return answer[0];
}

function replay() {
  const next = replayed < given.known.length && given.known[replayed];
  if (!next || next[0] > step || (next[0] === step && next[1] > checkpoint)) return 0;
  replayed++;
  return next[2];
}

/** The time that work has taken beyond its modelled cost, once enough has built up. */
function unchargedTime() {
  checkpoint = step === nextStep() ? checkpoint + 1 : 0;
  step = nextStep();
  const isDue = given.goesOnFrom !== null && Math.abs(realTime() - lastLook) >= lookAfter;
  const measured = isDue ? measure(activityAtCheckpoint) : 0;
  activityAtCheckpoint = activity();
  const milliseconds = step < (given.goesOnFrom ?? Infinity) ? replay() : measured;
  if (milliseconds > 0) addMeasurement(checkpoint, milliseconds);
  return milliseconds;
}

/** @param {typeof given} measurements */
const use = (measurements) => void (given = measurements);

module.exports = { counted, unchargedTime, use };

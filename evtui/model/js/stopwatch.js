// Notices work that really takes time, such as a large sort. `model/vm/stopwatch.py` measures it.
// Only heavy work moves the clock, so that a light program has one trace on every machine. Under a
// schedule, lighter work is measured too, and widens the bounds of the search for other orders.
// A run that is repeated is given the first one's measurements, so that it goes the same way.

const { ask, traffic } = require('./channel.js');
const { Math } = require('../../runtime/js/intrinsics.js');
const settings = require('../../runtime/js/settings.js');
const { addMeasurement, effectCount, nextStep } = require('../../runtime/js/tables.js');

const { heavyWorkMs, isExplored, isRacing, shortestMeasuredMs } = settings;
const realTime = Date.now;
/** Each reading of the stopwatch costs real time, and only the search needs frequent ones. */
const READ_EVERY_MS = isRacing || isExplored ? 1 : 3;
/** After these, only a statement that is new is likely to reach a new part of the runtime. */
const FIRST_EFFECTS = 40;

/** What the probes have counted, which tells their share of the time. */
const counted = { laps: 0, calls: 0, readings: 0, newSites: 0 };
let given = settings.measurements;
let replayed = 0;
let step = 0;
/** Counts the checkpoints since that step. With it, this names the same place in every run. */
let checkpoint = 0;
let lastReading = 0;
let activityAtReading = 0;
let activityAtCheckpoint = 0;
let hasSlept = false;
/** The work that has been measured since the loop last slept. */
let busyMs = 0;

/** Grows whenever the program has the runtime do something. */
const activity = () => effectCount() + traffic.turns + settings.loaded;

/** Whether the work since the loop last slept is enough to move the clock. */
const isHeavy = () => busyMs >= heavyWorkMs;

/**
 * @param {number} site The statement that has just run.
 * @param {number} before The activity at the last checkpoint.
 */
function measure(site, before) {
  const current = activity();
  const { laps, calls, readings } = counted;
  const { turns, characters } = traffic;
  const counts = [laps, calls, readings, turns, characters, settings.loaded];
  const isFamiliar = counted.newSites === 0 && effectCount() > FIRST_EFFECTS;
  const wasCold = !isFamiliar && current > activityAtReading;
  const endsCold = wasCold && current > before;
  const shortest = isRacing || isHeavy() ? shortestMeasuredMs : heavyWorkMs;
  const milliseconds = ask('measure', counts, site, shortest, hasSlept, wasCold, endsCold);
  counted.newSites = 0;
  hasSlept = false;
  lastReading = realTime();
  activityAtReading = activity();
  return milliseconds;
}

function replay() {
  const next = replayed < given.known.length && given.known[replayed];
  if (!next || next[0] > step || (next[0] === step && next[1] > checkpoint)) return 0;
  replayed++;
  return next[2];
}

/**
 * The time that work has taken beyond its modelled cost, once enough has built up.
 * @param {number} site The statement that has just run.
 */
function newWork(site) {
  checkpoint = step === nextStep() ? checkpoint + 1 : 0;
  step = nextStep();
  // The search compares the profiles of its runs, even of one that replays all its measurements.
  const isOn = isExplored || given.goesOnFrom !== null;
  const isDue = isOn && Math.abs(realTime() - lastReading) >= READ_EVERY_MS;
  const measured = isDue ? measure(site, activityAtCheckpoint) : 0;
  activityAtCheckpoint = activity();
  const milliseconds = step < (given.goesOnFrom ?? Infinity) ? replay() : measured;
  if (milliseconds > 0) addMeasurement(checkpoint, milliseconds);
  busyMs += milliseconds;
  return milliseconds;
}

function noteSleep() {
  hasSlept = true;
  busyMs = 0;
}

/** @param {typeof given} measurements */
const use = (measurements) => void (given = measurements);

module.exports = { counted, isHeavy, newWork, noteSleep, use };

// Charges for loops, and hurries the clock along for code that is only waiting for it.

const { clock } = require('./ports.js');
const { Math } = require('./intrinsics.js');
const probes = require('./probes.js');
const { Request, StepKind, isRacing } = require('./settings.js');
const { NONE, running } = require('./stack.js');
const steps = require('./steps.js');
const { addRequest, effectCount } = require('./tables.js');

const LAPS_SHOWN = 2;
/** A lap of a busy-wait lasts this share of the wait so far, which bounds the overshoot. */
const LAP_SHARE = 1 / 500;
const LONGEST_LAP_MS = 1;
/** No fewer than a batch of laps, which `statements.py` sets. */
const FULL_BATCH = 1024;
/** Ticks or microtasks in a row that read the clock, before they too count as waiting for it. */
const PATIENT_JOBS = 100_000;
const JOB_SHARE = 1 / 20_000;

const chargeForReading = clock.meter('clock_read');
let reads = 0;
const wait = { site: NONE, reads: 0, effects: 0, laps: 0, since: 0, hasFolded: false };
const chain = { job: NONE, jobs: 0, since: 0 };

/**
 * @param {number} since
 * @param {number} share
 */
function hurry(since, share) {
  clock.advance(Math.min((clock.now() - since) * share, LONGEST_LAP_MS));
}

/** @param {number} length */
function noteSpin(length) {
  if (isRacing) addRequest(clock.now(), length, Request.SPUN, NONE);
}

/** The time, as the program reads it. */
function readClock() {
  reads++;
  chargeForReading();
  if (chain.job !== running.job) {
    chain.job = running.job;
    if (chain.jobs++ === 0) chain.since = clock.now();
    if (chain.jobs > PATIENT_JOBS) hurry(chain.since, JOB_SHARE);
  }
  return clock.now();
}

/**
 * @param {number} site
 * @param {number} laps
 */
function lap(site, laps) {
  probes.laps += laps;
  if (probes.on) steps.at(site);
  return 0;
}

/**
 * Have the loop report again after one lap, by starting its count with work that is not done.
 * @type {typeof lap}
 */
function closelyWatchedLap(site, laps) {
  lap(site, laps);
  probes.laps -= FULL_BATCH;
  return FULL_BATCH;
}

/**
 * A lap of a loop that does not end after a number of laps.
 * @param {number} site
 * @param {number} laps
 * @param {boolean} [mayCountLaps] Whether the program could tell how many laps there were.
 */
function waitingLap(site, laps, mayCountLaps) {
  const hasRead = reads !== wait.reads;
  const isQuiet = effectCount() === wait.effects;
  wait.reads = reads;
  wait.effects = effectCount();
  if (!hasRead || site !== wait.site) {
    if (wait.hasFolded) return closelyWatchedLap(site, laps);
    wait.site = site;
    wait.laps = 0;
    wait.since = clock.now();
  }
  if (!isQuiet) wait.laps = 0;
  else if (++wait.laps > LAPS_SHOWN) {
    if (probes.on) {
      steps.fold(StepKind.FOLDED_WAIT, site);
      wait.hasFolded = true;
    }
    hurry(wait.since, LAP_SHARE);
    if (mayCountLaps) clock.noteCountedLaps?.();
  }
  return hasRead ? closelyWatchedLap(site, laps) : lap(site, laps);
}

/**
 * @param {number} site
 * @param {number} laps
 * @param {number} isOutermost
 */
function looped(site, laps, isOutermost) {
  probes.laps += laps;
  if (site === wait.site) {
    if (wait.laps > LAPS_SHOWN) noteSpin(clock.now() - wait.since);
    if (wait.hasFolded) probes.on = true;
    wait.site = NONE;
    wait.hasFolded = false;
  }
  if (!probes.on && isOutermost && !wait.hasFolded) steps.unfoldAfterLoop();
}

function beginCallback() {
  wait.site = NONE;
  wait.hasFolded = false;
}

/** The event loop has had a turn. */
function beginTask() {
  chain.jobs = 0;
}

probes.lap = lap;
probes.waitingLap = waitingLap;
probes.looped = looped;

module.exports = { beginCallback, beginTask, noteSpin, readClock };

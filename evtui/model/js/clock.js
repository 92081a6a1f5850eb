// The virtual clock, in milliseconds. Python sets the prices and moves it between callbacks.

const { ask, traffic } = require('./channel.js');
const { Math } = require('../../runtime/js/intrinsics.js');
const { clock } = require('../../runtime/js/memory.js');
const probes = require('../../runtime/js/probes.js');
const settings = require('../../runtime/js/settings.js');
const { counted, isHeavy, newWork, noteSleep } = require('./stopwatch.js');
const { addRequest } = require('../../runtime/js/tables.js');
const { noteUnvaried } = require('./unvaried.js');

const { NO_SITE, Request, Unvaried, costs, hidden, isRacing, skew, workFactor } = settings;
const { work: workCost, deep_call: deepCallCost, built_in: builtInCost } = costs;
const NO_STATEMENT = -1;
/** Past these, a statement is hot, and even a look at the real clock is too slow for each visit. */
const FIRST_VISITS = 200;
const LATER_VISITS_MASK = 63;
const SHORTEST_REPORT_MS = 0.25;
const SHORTEST_SLEEP_MS = 0.3;

const visits = new Uint8Array(NO_SITE);
const usesBuiltIn = new Uint8Array(NO_SITE + 1);
let hotVisits = 0;
let lastSite = NO_SITE;
let workInCallback = 0;
let lastCheckpoint = 0;
let sleeps = 0;
let lastDepth = 0;
let builtInVisits = 0;
/** The work since the loop last slept that was too light to move the clock. */
let lightWorkMs = 0;
/** Of all the work so far. `hidden` is the most that may have passed without moving the clock. */
const spent = { known: 0, guessed: 0, hidden: 0 };
const reported = { known: 0, guessed: 0, hidden: 0 };
let reportedCharacters = 0;

/** @param {number} site The statement that is about to run, if that is why the time is wanted. */
function now(site = NO_STATEMENT) {
  // A call with no step of its caller's since the last one comes from a built-in, such as `sort`.
  const isCalledBack = probes.calls > 0 && probes.depth === lastDepth && probes.deepCalls === 0;
  if (probes.laps + probes.calls > 0) chargeForWork();
  if (site === NO_STATEMENT) {
    checkpoint();
    return clock[0];
  }
  if (usesBuiltIn[lastSite] === 1 || (isCalledBack && visits[site] === FIRST_VISITS)) guess();
  const previousSite = lastSite;
  lastSite = site;
  lastDepth = probes.depth;
  if (visits[site] < FIRST_VISITS) {
    if (visits[site] < 2) counted.newSites++;
    if (++visits[site] === FIRST_VISITS) usesBuiltIn[site] = ask('usesBuiltIn', site);
    readStopwatch(previousSite);
  } else if ((++hotVisits & LATER_VISITS_MASK) === 0) readStopwatch(previousSite);
  return clock[0];
}

function guess() {
  clock[0] += builtInCost.warm * skew.pace;
  spent.guessed += builtInCost.warm;
  spent.hidden += ++builtInVisits < hidden.step.cold_uses ? hidden.step.cold : hidden.step.warm;
}

function chargeForWork() {
  const { laps, calls, deepCalls } = probes;
  const work = laps + calls;
  const cold = Math.min(work, Math.max(workCost.cold_uses - workInCallback, 0));
  spend(cold * workCost.cold + (work - cold) * workCost.warm + deepCalls * deepCallCost.warm);
  workInCallback += work;
  spent.hidden += laps * hidden.lap.warm + calls * hidden.call.warm;
  counted.laps += laps;
  counted.calls += calls;
  // What the last statement called was the program's own function.
  if (calls > 0) lastSite = NO_SITE;
  probes.laps = probes.calls = probes.deepCalls = 0;
}

/** @param {number} milliseconds */
function spend(milliseconds) {
  clock[0] += milliseconds * skew.pace;
  spent.known += milliseconds;
}

/** @param {number} site The statement that has just run. */
function readStopwatch(site) {
  const milliseconds = newWork(site);
  if (milliseconds === 0) return;
  if (isHeavy()) spendHeavyWork(milliseconds);
  else allowForLightWork(milliseconds);
}

/**
 * Light work widens the search's bounds, and moves the clock only under a skew that asks for it.
 * @param {number} milliseconds
 */
function allowForLightWork(milliseconds) {
  if (skew.spendsLightWork) return spend(milliseconds);
  lightWorkMs += milliseconds;
  spent.hidden += milliseconds * workFactor;
}

/**
 * The clock also catches up with the light work that led to this. The bounds have already allowed
 * for that part, so it must move neither of them.
 * @param {number} milliseconds
 */
function spendHeavyWork(milliseconds) {
  spend(milliseconds);
  const behind = lightWorkMs * skew.pace;
  advance(behind);
  if (behind > 0 && isRacing) addRequest(clock[0], behind, Request.CAUGHT_UP, NO_STATEMENT);
  lightWorkMs = 0;
}

/** Here the time can decide an order, so the stopwatch and the search must be up to date. */
function checkpoint() {
  counted.readings++;
  readStopwatch(lastSite);
  lastCheckpoint = clock[0];
  if (!isRacing || skew.pace !== 1) return;
  report('known', Request.WORKED);
  report('guessed', Request.MAY_BE_FASTER);
  spent.hidden += (traffic.characters - reportedCharacters) * hidden.character.warm;
  reportedCharacters = traffic.characters;
  report('hidden', Request.MAY_BE_SLOWER);
}

/** @type {(kind: keyof typeof spent, request: number) => void} */
function report(kind, request) {
  const milliseconds = spent[kind] - reported[kind];
  if (milliseconds < SHORTEST_REPORT_MS) return;
  reported[kind] = spent[kind];
  addRequest(clock[0], milliseconds, request, NO_STATEMENT);
}

/** @param {number} milliseconds */
function advance(milliseconds) {
  clock[0] += milliseconds;
}

/**
 * A function that charges for one use of something.
 * @param {string} name
 */
function meter(name) {
  const { first, cold, warm, cold_uses: coldUses } = costs[name];
  let uses = 0;
  return () => {
    if (uses < coldUses) clock[0] += uses === 0 ? first : cold;
    else spend(warm);
    uses++;
  };
}

function beginCallback() {
  if (clock[0] - lastCheckpoint > SHORTEST_SLEEP_MS) {
    sleeps++;
    lightWorkMs = 0;
    noteSleep();
  }
  now();
  workInCallback = 0;
}

/** The frame's time, or the idle deadline, for the callback that is starting. */
const given = () => clock[1];

/** A loop that waits for the clock is hurried, so it makes far fewer laps than a real one. */
const noteCountedLaps = () => noteUnvaried(Unvaried.LAP_COUNT);

module.exports = {
  advance,
  beginCallback,
  given,
  meter,
  noteCountedLaps,
  now,
  sleeps: () => sleeps,
};

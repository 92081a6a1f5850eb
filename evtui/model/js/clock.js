// The virtual clock, in milliseconds. Python sets the prices and moves it between callbacks.

const { ask, traffic } = require('./channel.js');
const { Math } = require('../../runtime/js/intrinsics.js');
const { clock } = require('../../runtime/js/memory.js');
const probes = require('../../runtime/js/probes.js');
const { NO_SITE, Request, costs, hidden, isRacing, skew } = require('../../runtime/js/settings.js');
const { counted, unchargedTime } = require('./stopwatch.js');
const { addRequest } = require('../../runtime/js/tables.js');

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
/** Of all the work so far. `hidden` is the most that the stopwatch's allowances may have hidden. */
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
  lastSite = site;
  lastDepth = probes.depth;
  if (visits[site] < FIRST_VISITS) {
    if (visits[site] < 2) counted.newSites++;
    if (++visits[site] === FIRST_VISITS) usesBuiltIn[site] = ask('usesBuiltIn', site);
    spend(unchargedTime());
  } else if ((++hotVisits & LATER_VISITS_MASK) === 0) spend(unchargedTime());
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

/** Here the time can decide an order, so the stopwatch and the search must be up to date. */
function checkpoint() {
  counted.readings++;
  spend(unchargedTime());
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
  if (clock[0] - lastCheckpoint > SHORTEST_SLEEP_MS) sleeps++;
  now();
  workInCallback = 0;
}

/** The frame's time, or the idle deadline, for the callback that is starting. */
const given = () => clock[1];

module.exports = { advance, beginCallback, given, meter, now, sleeps: () => sleeps };

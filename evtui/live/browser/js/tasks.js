// Tells one task from the next, and writes the entry to each that reaches the user's code.

const clock = require('./clock.js');
const { Math, global } = require('../../../runtime/js/intrinsics.js');
const {
  Move,
  NO_SITE,
  Priority,
  Queue,
  Stage,
  StepKind,
} = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { addStep } = require('../../../runtime/js/tables.js');
const { UNKNOWN } = require('../../js/causes.js');
const { turn } = require('../../js/entries.js');

/** @typedef {InstanceType<typeof import('../../js/entries.js').Entry>} Entry */

const postTask = global.scheduler.postTask.bind(global.scheduler);
const AHEAD_OF_THE_REST = { priority: 'user-blocking' };

const task = {
  stage: Stage.SCRIPT,
  /** What it goes by in the task queue. @type {Entry | null} */
  entry: null,
  priority: Priority.USER_VISIBLE,
  /** The step of its entry, once it has one. */
  entered: NONE,
  /** More callbacks may be a part of it. */
  mayGoOn: false,
  /** The event that it is firing. @type {any} */
  event: null,
  /** Of its frame, or of the user's input. */
  timeStamp: NaN,
  /** How many timers deep it is. */
  level: 0,
  /** @type {(() => void) | null} */
  atEnd: null,
};
const shown = { iteration: 0, stage: NONE, isInCheckpoint: false, busyUntil: 0 };
let arrivals = 0;
let isWatching = false;

function endTask() {
  const { atEnd } = task;
  task.atEnd = null;
  atEnd?.();
  task.mayGoOn = false;
}

function noticeEnd() {
  isWatching = false;
  endTask();
}

/** Nothing says when a task ends, but an urgent one of ours runs before any ordinary one. */
function watchForEnd() {
  task.mayGoOn = true;
  if (!isWatching) postTask(noticeEnd, AHEAD_OF_THE_REST);
  isWatching = true;
}

/** @type {(stage: number, entry?: Entry | null, priority?: number) => void} */
function beginTask(stage, entry = null, priority = Priority.USER_VISIBLE) {
  endTask();
  task.stage = stage;
  task.entry = entry;
  task.priority = priority;
  task.entered = NONE;
  task.event = null;
  task.timeStamp = NaN;
  task.level = 0;
  turn.root = entry?.cause ?? UNKNOWN;
  if (entry?.isWaiting) enterTask();
}

/** Whether the running task is of that kind, and has not been seen to end. @param {number} kind */
const isStillIn = (kind) => task.mayGoOn && task.entry?.kind === kind;

/** A frame's callbacks share a time stamp, which its events and observers do not give. */
function joinFrame(timeStamp = NaN) {
  const isAnother = timeStamp > task.timeStamp;
  if (task.stage !== Stage.RENDER || !task.mayGoOn || isAnother) beginTask(Stage.RENDER);
  if (timeStamp >= 0) task.timeStamp = timeStamp;
  watchForEnd();
}

/** @type {(entry: Entry, priority: number, isLate?: boolean) => void} */
function joinTasks(entry, priority, isLate = false) {
  entry.move(Move.TRANSFER);
  entry.queue = Queue.TASKS;
  entry.join(priority * 2 ** 40 + ++arrivals, isLate);
}

/** @type {(stage: number, hasWork: boolean) => number} */
const addEntry = (stage, hasWork) =>
  addStep(
    clock.now(),
    StepKind.ENTRY + 2 * stage + +hasWork,
    NO_SITE,
    NONE,
    0,
    NONE,
    shown.iteration,
  );

/** Before a callback's first step. */
function enterTask() {
  const { entry, stage } = task;
  if (task.entered === NONE) {
    const waited = Math.min(Math.floor(clock.now() - shown.busyUntil), 2 ** 31 - 1);
    if (waited > 0 && shown.iteration > 0)
      addStep(shown.busyUntil, StepKind.WAIT, NO_SITE, NONE, 0, NONE, waited);
    const isListed = entry?.isWaiting;
    if (entry && !(isListed && entry.queue === Queue.TASKS))
      joinTasks(entry, task.priority, !isListed);
    shown.iteration++;
    task.entered = addEntry(stage, true);
    shown.busyUntil = clock.now();
    entry?.move(Move.RUN);
  } else if (stage !== shown.stage) addEntry(stage, stage === Stage.SCRIPT);
  else return;
  shown.stage = stage;
  shown.isInCheckpoint = false;
}

/** @param {boolean} isMicrotask */
function enterCallback(isMicrotask) {
  if (isMicrotask && !shown.isInCheckpoint) addEntry(Stage.MICROTASKS, true);
  shown.isInCheckpoint = isMicrotask;
}

module.exports = {
  beginTask,
  enterCallback,
  enterTask,
  isStillIn,
  joinFrame,
  joinTasks,
  shown,
  task,
  watchForEnd,
};

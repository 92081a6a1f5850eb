// Writes the rows of the trace. `trace/events.py` names the columns.

const { interrupt } = require('./baton.js');
const { Map, string } = require('./intrinsics.js');
const { cells, doubles, integers, units } = require('./memory.js');
const { layout, Signal } = require('./settings.js');

const { charCodeAt } = string;

class Ring {
  /** @param {string} name */
  constructor(name) {
    const { offset, rows, size, cell } = layout.rings[name];
    this.offset = offset;
    this.rows = rows;
    this.size = size;
    this.cell = cell;
  }

  /** The byte at which the next row goes. It counts once the ring's cell is raised. */
  next() {
    const written = cells[this.cell];
    if (written - cells[this.cell + 1] === this.rows) interrupt(Signal.FULL);
    return this.offset + (written & (this.rows - 1)) * this.size;
  }
}

const steps = new Ring('steps');
const frames = new Ring('frames');
const jobs = new Ring('jobs');
const moves = new Ring('moves');
const writes = new Ring('writes');
const page = new Ring('page');
const marks = new Ring('marks');
const promises = new Ring('promises');
const settlements = new Ring('settlements');
const waits = new Ring('waits');
const amendments = new Ring('amendments');
const values = new Ring('values');
const strings = new Ring('strings');
const text = new Ring('text');
const requests = new Ring('requests');

/** @type {(time: number, kind: number, site: number, frame: number, depth: number, job: number, detail?: number) => void} */
const addStep = (time, kind, site, frame, depth, job, detail = -1) => {
  const at = steps.next() >> 2;
  doubles[at >> 1] = time;
  integers[at + 2] = kind;
  integers[at + 3] = site;
  integers[at + 4] = frame;
  integers[at + 5] = depth;
  integers[at + 6] = job;
  integers[at + 7] = detail;
  cells[steps.cell]++;
};

/** @type {(fn: number, parent: number, callSite: number) => number} */
const addFrame = (fn, parent, callSite) => {
  const at = frames.next() >> 2;
  integers[at] = fn;
  integers[at + 1] = parent;
  integers[at + 2] = callSite;
  return cells[frames.cell]++;
};

/** @type {(kind: number, name: number, site: number, origin: import('./stack.js').Origin, note: number) => number} */
const addJob = (kind, name, site, origin, note) => {
  const at = jobs.next() >> 2;
  integers[at] = kind;
  integers[at + 1] = name;
  integers[at + 2] = site;
  integers[at + 3] = origin.frame;
  integers[at + 4] = origin.site;
  integers[at + 5] = origin.job;
  integers[at + 6] = note;
  return cells[jobs.cell]++;
};

/** @type {(queue: number, job: number, move: number, due?: number) => void} */
const addMove = (queue, job, move, due = 0) => {
  const at = moves.next() >> 2;
  doubles[at >> 1] = due;
  doubles[(at >> 1) + 1] = -1;
  integers[at + 4] = cells[steps.cell];
  integers[at + 5] = queue;
  integers[at + 6] = job;
  integers[at + 7] = move;
  cells[moves.cell]++;
};

/** @type {(time: number, delay: number, request: number, job: number) => void} */
const addRequest = (time, delay, request, job) => {
  const at = requests.next() >> 2;
  doubles[at >> 1] = time;
  doubles[(at >> 1) + 1] = delay;
  integers[at + 4] = cells[steps.cell];
  integers[at + 5] = request;
  integers[at + 6] = job;
  cells[requests.cell]++;
};

/** @param {string} value */
function addString(value) {
  for (let i = 0; i < value.length; i++) {
    units[text.next() >> 1] = charCodeAt(value, i);
    cells[text.cell]++;
  }
  integers[strings.next() >> 2] = cells[text.cell];
  return cells[strings.cell]++;
}

/** @type {(stream: number, value: string, job: number) => void} */
const addWrite = (stream, value, job) => {
  const id = addString(value);
  const at = writes.next() >> 2;
  integers[at] = cells[steps.cell];
  integers[at + 1] = stream;
  integers[at + 2] = id;
  integers[at + 3] = job;
  cells[writes.cell]++;
};

/** @type {(node: number, field: number, value: number) => void} */
const addPageRow = (node, field, value) => {
  const at = page.next() >> 2;
  integers[at] = cells[steps.cell];
  integers[at + 1] = node;
  integers[at + 2] = field;
  integers[at + 3] = value;
  cells[page.cell]++;
};

const nextStep = () => cells[steps.cell];

/** @type {(step: number, kind: number, site: number, text: number) => void} */
const addMark = (step, kind, site, text) => {
  const at = marks.next() >> 2;
  integers[at] = step;
  integers[at + 1] = kind;
  integers[at + 2] = site;
  integers[at + 3] = text;
  cells[marks.cell]++;
};

/** @type {(maker: number, site: number, fn: number) => number} */
const addPromise = (maker, site, fn) => {
  const at = promises.next() >> 2;
  integers[at] = cells[steps.cell];
  integers[at + 1] = maker;
  integers[at + 2] = site;
  integers[at + 3] = fn;
  return cells[promises.cell]++;
};

/** @param {number} promise */
const addSettlement = (promise) => {
  const at = settlements.next() >> 2;
  integers[at] = cells[steps.cell];
  integers[at + 1] = promise;
  cells[settlements.cell]++;
};

/** @type {(promise: number, kind: number, site: number, owner: number) => void} */
const addWait = (promise, kind, site, owner) => {
  const at = waits.next() >> 2;
  integers[at] = cells[steps.cell];
  integers[at + 1] = promise;
  integers[at + 2] = kind;
  integers[at + 3] = site;
  integers[at + 4] = owner;
  cells[waits.cell]++;
};

/** @type {(job: number, kind: number, site: number) => void} */
const addAmendment = (job, kind, site) => {
  const at = amendments.next() >> 2;
  integers[at] = job;
  integers[at + 1] = kind;
  integers[at + 2] = site;
  cells[amendments.cell]++;
};

/** @param {number} text */
const addValues = (text) => {
  const at = values.next() >> 2;
  integers[at] = cells[steps.cell];
  integers[at + 1] = text;
  cells[values.cell]++;
};

/** @type {Map<string, number>} */
const names = new Map();

/** @param {string} name */
function intern(name) {
  let id = names.get(name);
  if (id === undefined) names.set(name, (id = addString(name)));
  return id;
}

/** A number that grows whenever the program prints or schedules something. */
const effectCount = () => cells[writes.cell] + cells[moves.cell] + cells[requests.cell];

module.exports = {
  addAmendment, addFrame, addJob, addMark, addMove, addPageRow, addPromise, addRequest, addSettlement, addStep, addString, addValues,
  addWait, addWrite, effectCount, intern, nextStep,
};

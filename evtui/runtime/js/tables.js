// Writes the rows of the trace. `writers.js` is made from the schema; this adds strings to it.

const { Map, string } = require('./intrinsics.js');
const { cells, integers, units } = require('./memory.js');
const { channel } = require('./ports.js');
const { layout, live } = require('./settings.js');
const writers = require('./writers.js');

const { charCodeAt } = string;
const { moves, requests, steps, strings, text, writes } = layout.rings;

/** @param {string} value */
function addString(value) {
  const { cell, offset, rows } = text;
  for (let i = 0; i < value.length; i++) {
    // In a long live run the counts wrap round.
    if (((cells[cell] - cells[cell + 1]) | 0) === rows) channel.makeRoom();
    units[(offset >> 1) + (cells[cell] & (rows - 1))] = charCodeAt(value, i);
    cells[cell]++;
  }
  return writers.addStringEnd(cells[cell]);
}

/** @type {(stream: number, value: string, job: number, isShown?: number) => void} */
const addWrite = (stream, value, job, isShown) =>
  void writers.addWrite(stream, addString(value), job, isShown);

/** Date the newest row of a table whose first column is a step. @type {(table: string, step: number) => void} */
function backdate(table, step) {
  const { offset, cell, rows, size } = layout.rings[table];
  integers[(offset + ((cells[cell] - 1) & (rows - 1)) * size) >> 2] = step;
}

const nextStep = () => cells[steps.cell];
const requestCount = () => cells[requests.cell];

/** @type {Map<string, number>} */
const names = new Map();
/** A live trace drops its old strings, except for those within these bounds of `keeping.py`. */
const NAME_REACH = 1024;
const LONGEST_NAME = 128;
let namesExpire = NAME_REACH;

/** @param {string} name */
function intern(name) {
  if (live) {
    if (name.length > LONGEST_NAME) return addString(name);
    if (cells[strings.cell] >= namesExpire) {
      names.clear();
      namesExpire = cells[strings.cell] + NAME_REACH;
    }
  }
  let id = names.get(name);
  if (id === undefined) names.set(name, (id = addString(name)));
  return id;
}

/** A number that grows whenever the program prints or schedules something. */
const effectCount = () => cells[writes.cell] + cells[moves.cell] + cells[requests.cell];

module.exports = {
  ...writers,
  addString,
  addWrite,
  backdate,
  effectCount,
  intern,
  nextStep,
  requestCount,
};

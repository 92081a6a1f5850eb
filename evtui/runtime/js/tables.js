// Writes the rows of the trace. `writers.js` is made from the schema; this adds strings to it.

const { Map, string } = require('./intrinsics.js');
const { cells, units } = require('./memory.js');
const { channel } = require('./ports.js');
const { layout } = require('./settings.js');
const writers = require('./writers.js');

const { charCodeAt } = string;
const { moves, requests, steps, text, writes } = layout.rings;

/** @param {string} value */
function addString(value) {
  const { cell, offset, rows } = text;
  for (let i = 0; i < value.length; i++) {
    if (cells[cell] - cells[cell + 1] === rows) channel.makeRoom();
    units[(offset >> 1) + (cells[cell] & (rows - 1))] = charCodeAt(value, i);
    cells[cell]++;
  }
  return writers.addStringEnd(cells[cell]);
}

/** @type {(stream: number, value: string, job: number) => void} */
const addWrite = (stream, value, job) => void writers.addWrite(stream, addString(value), job);

const nextStep = () => cells[steps.cell];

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

module.exports = { ...writers, addString, addWrite, effectCount, intern, nextStep };

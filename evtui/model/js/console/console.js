// The console, for both hosts.

const { ask } = require('../channel.js');
const clock = require('../clock.js');
const { currentFrames } = require('../errors.js');
const {
  Map,
  Math,
  apply,
  array,
  builtIn,
  define,
  global,
  install,
  isObject,
  string,
} = require('../../../runtime/js/intrinsics.js');
const { describe, role } = require('../../../runtime/js/jobs.js');
const { elapsed } = require('../readings.js');
const { refuseIfReplaced } = require('../replacements.js');
const { Stream, host } = require('../../../runtime/js/settings.js');
const { running } = require('../../../runtime/js/stack.js');
const { addWrite } = require('../../../runtime/js/tables.js');
const { unmodelled } = require('../unmodelled.js');
const { format, inspect } = require('./format.js');
require('./iterators.js');

const { STDOUT, STDERR } = Stream;
const chargeForWrite = clock.meter('write');
/** @type {Map<string, number>} */
const counts = new Map();
/** @type {Map<string, number>} */
const stopwatches = new Map();
let indent = '';

/** @type {(stream: number, text: string) => void} */
function write(stream, text) {
  chargeForWrite();
  addWrite(stream, text, running.job);
}

/** @type {(stream: number, text: string) => void} */
function print(stream, text) {
  hooks.write(stream, `${indent ? indent + string.replaceAll(text, '\n', `\n${indent}`) : text}\n`);
}

const hooks = { write, warn: (/** @type {string} */ message) => print(STDERR, message) };

/** Node's console, unlike a browser's, prints counts and the like through its own methods. */
const isReplaced = (/** @type {string} */ name) => !host.hasPage && console[name] !== methods[name];

/** @type {(name: 'log' | 'warn' | 'error', given: unknown[]) => void} */
function printWith(name, given) {
  if (isReplaced(name)) apply(console[name], console, given);
  else print(name === 'log' ? STDOUT : STDERR, format(given));
}

/** @param {number} ms */
function duration(ms) {
  const { toFixed } = builtIn.number;
  if (ms < 1000) return `${+toFixed(ms, 3)}ms`;
  if (ms < 60_000) return `${toFixed(ms / 1000, 3)}s`;
  const seconds = string.padStart(toFixed((ms % 60_000) / 1000, 3), 6, '0');
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${string.padStart(minutes % 60, 2, '0')}:${seconds} (h:mm:ss.mmm)`;
}

/** @type {(method: string, label: string, extra: unknown[]) => void} */
function showStopwatch(method, label, extra) {
  refuseIfReplaced('timing');
  const start = stopwatches.get(label);
  if (start === undefined) hooks.warn(`No such label '${label}' for console.${method}()`);
  else printWith('log', array.concat(['%s: %s', label, duration(elapsed() - start)], extra));
}

/** @param {unknown[]} given */
function group(given) {
  if (given.length > 0) printWith('log', given);
  indent += '  ';
}

/** @type {Record<string, (...given: any[]) => void>} */
const methods = {
  log: (...given) => print(STDOUT, format(given)),
  info: (...given) => print(STDOUT, format(given)),
  debug: (...given) => print(STDOUT, format(given)),
  warn: (...given) => print(STDERR, format(given)),
  error: (...given) => print(STDERR, format(given)),
  dir: (value, options) =>
    print(STDOUT, inspect(value, options?.depth === null ? Infinity : options?.depth)),
  dirxml: (...given) => print(STDOUT, format(given)),
  time(label = 'default') {
    if (stopwatches.has(`${label}`))
      hooks.warn(`Label '${label}' already exists for console.time()`);
    else stopwatches.set(`${label}`, elapsed());
  },
  timeEnd(label = 'default') {
    showStopwatch('timeEnd', `${label}`, []);
    stopwatches.delete(`${label}`);
  },
  timeLog: (label = 'default', ...extra) => showStopwatch('timeLog', `${label}`, extra),
  trace: (...given) =>
    printWith('error', [
      `Trace${given.length > 0 ? `: ${format(given)}` : ''}${ask('stackLines', currentFrames())}`,
    ]),
  assert(condition, ...given) {
    if (condition) return;
    if (typeof given[0] === 'string') given[0] = `Assertion failed: ${given[0]}`;
    else array.unshift(given, 'Assertion failed');
    printWith('warn', given);
  },
  clear() {}, // As when the output is no terminal.
  count(label = 'default') {
    const count = (counts.get(`${label}`) ?? 0) + 1;
    counts.set(`${label}`, count);
    printWith('log', [`${label}: ${count}`]);
  },
  countReset(label = 'default') {
    if (!counts.delete(`${label}`)) hooks.warn(`Count for '${label}' does not exist`);
  },
  group: (...given) => group(given),
  groupCollapsed: (...given) => group(given),
  groupEnd() {
    indent = string.slice(indent, 2);
  },
  table: (data, columns) =>
    printWith('log', [isObject(data) ? require('./table.js').table(data, columns) : data]),
};

/** @type {Record<string, Fn>} */
const console = {};
for (const name in methods) describe(methods[name], role(undefined, `console.${name}`));
install(console, methods, true);
define(console, Symbol.toStringTag, 'console', { writable: false });
unmodelled(console, 'console.', 'Console context createTask profile profileEnd timeStamp');
define(global, 'console', console);

module.exports = { console, hooks, isReplaced, printWith, write };

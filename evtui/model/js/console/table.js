// The cells of console.table.

const { ask } = require('../channel.js');
const {
  Object,
  array,
  isArray,
  isObject,
  list,
  map,
  set,
} = require('../../../runtime/js/intrinsics.js');
const { inspect } = require('./format.js');

const NativeMap = Map;
const NativeSet = Set;

/** @param {unknown} value */
function cell(value) {
  const isBulky = isObject(value) && !isArray(value) && Object.keys(value).length > 2;
  return inspect(value, isBulky ? -1 : 0);
}

/**
 * @param {any} data
 * @param {string[] | undefined} wanted
 * @returns {string}
 */
function table(data, wanted) {
  const rows = list();
  if (data instanceof NativeMap) {
    rows.push(['(iteration index)', 'Key', 'Values']);
    map.forEach(data, (/** @type {unknown} */ value, /** @type {unknown} */ key) =>
      rows.push([`${rows.length - 1}`, cell(key), cell(value)]),
    );
  } else if (data instanceof NativeSet) {
    rows.push(['(iteration index)', 'Values']);
    set.forEach(data, (/** @type {unknown} */ value) =>
      rows.push([`${rows.length - 1}`, cell(value)]),
    );
  } else {
    addRecords(rows, data, wanted);
  }
  return ask('table', rows);
}

/** @type {(rows: string[][], data: any, wanted: string[] | undefined) => void} */
function addRecords(rows, data, wanted) {
  const indexes = Object.keys(data);
  const seen = Object.create(null);
  let hasPlainValues = false;
  array.forEach(indexes, (/** @type {string} */ index) => {
    if (!isObject(data[index])) hasPlainValues = true;
    if (wanted || isObject(data[index])) {
      array.forEach(
        wanted ?? Object.keys(data[index]),
        (/** @type {string} */ key) => (seen[key] = true),
      );
    }
  });
  const columns = Object.keys(seen);
  /** @type {(first: string, each: (key: string) => string, last: string) => void} */
  const addRow = (first, each, last) =>
    void rows.push(array.concat([first], array.map(columns, each), hasPlainValues ? [last] : []));
  addRow('(index)', (key) => key, 'Values');
  array.forEach(indexes, (/** @type {string} */ index) => {
    const record = data[index];
    /** @param {string} key */
    const field = (key) =>
      isObject(record) && Object.hasOwn(record, key) ? cell(record[key]) : '';
    addRow(index, field, isObject(record) ? '' : cell(record));
  });
}

module.exports = { table };

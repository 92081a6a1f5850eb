// MutationObserver. One microtask, queued by the first change, serves every observer.

const { TypeError, apply, define } = require('../../../../runtime/js/intrinsics.js');
const { identify } = require('../../../../runtime/js/functions.js');
const { Job, microtasks } = require('../../../../runtime/js/jobs.js');
const { JobKind } = require('../../../../runtime/js/settings.js');
const { NONE, origin } = require('../../../../runtime/js/stack.js');
const { addAmendment } = require('../../../../runtime/js/tables.js');
const { failed } = require('../checks.js');
const { reportError } = require('../reporting.js');
const { staticList } = require('./collections.js');
const { itemIn, nodeOf, watchers } = require('./tree.js');

/**
 * @typedef {InstanceType<typeof import('./tree.js').Item>} Item
 * @typedef {{ number: number, observer: MutationObserver, callback: Function, records: object[],
 *   watched: Set<Item>, passing: Item[] }} State
 * @typedef {{ state: State, options: any, isPassing?: boolean }} Watch
 */

const NEEDS = {
  attributeOldValue: 'attributes',
  attributeFilter: 'attributes',
  characterDataOldValue: 'characterData',
};
/** @type {Set<State>} */
const due = new Set();
let made = 0;
/**
 * The microtask that is waiting, with where it was queued and the observer that it is named after.
 * @type {{ job: InstanceType<typeof Job>, site: number, first: State | null } | null}
 */
let queued = null;

class MutationRecord {}
define(MutationRecord.prototype, Symbol.toStringTag, 'MutationRecord');

/** @type {(item: Item, test: (watch: Watch) => unknown) => void} */
function dropWatches(item, test) {
  item.own.watches = item.own.watches?.filter((/** @type {Watch} */ watch) => !test(watch));
}

function notify() {
  const states = [...due].sort((first, second) => first.number - second.number);
  due.clear();
  queued = null;
  for (const state of states) {
    for (const item of state.passing.splice(0))
      dropWatches(item, (watch) => watch.state === state && watch.isPassing);
    try {
      if (state.records.length > 0)
        apply(state.callback, state.observer, [state.records.splice(0), state.observer]);
    } catch (error) {
      reportError(error);
    }
  }
}

/** @param {State} state */
function makeDue(state) {
  if (!queued) {
    const from = origin();
    const job = new Job(JobKind.OBSERVER, state.callback, from, notify);
    queued = { job, site: from.site, first: state };
    microtasks.push(job);
  }
  due.add(state);
  renameJob();
}

/** After the first callback that it will call. It still takes its turn if there is none. */
function renameJob() {
  if (!queued) return;
  /** @type {State | null} */
  let first = null;
  for (const state of due) {
    if (state.records.length > 0 && (!first || state.number < first.number)) first = state;
  }
  if (first === queued.first) return;
  queued.first = first;
  const { job } = queued;
  const site = first ? identify(first.callback) : queued.site;
  if (site !== NONE) job.site = site;
  addAmendment(job.id, first ? JobKind.OBSERVER : JobKind.NO_RECORDS, site);
}

/**
 * @type {(target: Item, type: string, old: string | null, details: () => object, name?: string) =>
 *   void}
 */
function queueRecord(target, type, old, details, name) {
  if (made === 0) return;
  /** With whether each wants the old value. @type {Map<State, boolean>} */
  const interested = new Map();
  for (const item of target.lineage) {
    for (const { state, options } of item.own.watches ?? []) {
      if (
        !options[type] ||
        (item !== target && !options.subtree) ||
        (name && options.attributeFilter?.includes(name) === false)
      )
        continue;
      interested.set(
        state,
        interested.get(state) || options[name ? 'attributeOldValue' : 'characterDataOldValue'],
      );
    }
  }
  for (const [state, wantsOld] of interested) {
    const lists = {
      addedNodes: staticList([]),
      removedNodes: staticList([]),
      previousSibling: null,
      nextSibling: null,
    };
    const rest = {
      attributeName: name ?? null,
      attributeNamespace: null,
      oldValue: wantsOld ? old : null,
    };
    state.records.push(
      Object.assign(new MutationRecord(), { type, target: target.node }, lists, details(), rest),
    );
    makeDue(state);
  }
}

watchers.attribute.push((item, name, old) => queueRecord(item, 'attributes', old, Object, name));
watchers.data.push((item, old) => queueRecord(item, 'characterData', old, Object));
watchers.children.push((parent, added, removed, previous, next) =>
  queueRecord(parent, 'childList', null, () => ({
    addedNodes: staticList(added),
    removedNodes: staticList(removed),
    previousSibling: nodeOf(previous),
    nextSibling: nodeOf(next),
  })),
);

// What leaves an observed subtree is still observed until the next delivery.
watchers.leaving.push((item) => {
  for (const ancestor of made > 0 ? item.parent.lineage : []) {
    for (const { state, options } of ancestor.own.watches ?? []) {
      if (!options.subtree) continue;
      (item.own.watches ??= []).push({ state, options, isPassing: true });
      state.passing.push(item);
      makeDue(state);
    }
  }
});

/** @param {any} given */
function optionsOf(given) {
  const prefix = `${failed('observe', 'MutationObserver')}The options object`;
  const options = {
    ...given,
    attributeFilter: given?.attributeFilter && [...given.attributeFilter],
  };
  for (const [detail, type] of Object.entries(NEEDS)) {
    if (options[detail] !== undefined) options[type] ??= true;
    if (options[detail] && !options[type]) {
      throw new TypeError(
        `${prefix} may only set '${detail}'${detail === 'attributeFilter' ? '' : ' to true'} when '${type}' is true or not present.`,
      );
    }
  }
  if (options.attributes || options.characterData || options.childList) return options;
  throw new TypeError(
    `${prefix} must set at least one of 'attributes', 'characterData', or 'childList' to true.`,
  );
}

class MutationObserver {
  /** @type {State} */
  #state;

  /** @param {unknown} callback */
  constructor(callback) {
    if (typeof callback !== 'function')
      throw new TypeError(
        "Failed to construct 'MutationObserver': parameter 1 is not of type 'Function'.",
      );
    this.#state = {
      number: made++,
      observer: this,
      callback,
      records: [],
      watched: new Set(),
      passing: [],
    };
  }

  /** @param {unknown} node @param {unknown} [given] */
  observe(node, given) {
    const [item, state] = [itemIn(node), this.#state];
    if (!item)
      throw new TypeError(
        `${failed('observe', 'MutationObserver')}parameter 1 is not of type 'Node'.`,
      );
    const options = optionsOf(given);
    dropWatches(item, (watch) => watch.state === state);
    (item.own.watches ??= []).push({ state, options });
    state.watched.add(item);
  }

  disconnect() {
    const state = this.#state;
    for (const item of [...state.watched, ...state.passing])
      dropWatches(item, (watch) => watch.state === state);
    state.watched.clear();
    state.records = [];
    renameJob();
  }

  takeRecords() {
    const records = this.#state.records.splice(0);
    renameJob();
    return records;
  }
}

module.exports = { MutationObserver, MutationRecord };

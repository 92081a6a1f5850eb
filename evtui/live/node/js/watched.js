// Notices when a listed timer or handle ends, or changes whether it keeps the process alive.

const { Map, isObject } = require('../../../runtime/js/intrinsics.js');
const { Move, Queue } = require('../../../runtime/js/settings.js');
const { state } = require('./sending.js');
const { Tag } = require('../../js/entries.js');

/** @typedef {InstanceType<typeof import('../../js/entries.js').Entry>} Waiting */

const MOST_WATCHED_ALWAYS = 100;

// A `destroy` hook would tell when these end, but Node delivers it with callbacks of its own.
/**
 * Handles, and timers that Node or a package may clear unseen.
 * @type {Map<Waiting, { resource: any, isReferenced: boolean }>}
 */
const watched = new Map();
let callbacks = 0;

/** @typedef {(target: any, entry: Waiting, result: unknown) => void} Note */

/** @type {(target: unknown, note: Note, result?: unknown) => void} */
function noteIfListed(target, note, result) {
  const entry = isObject(target) && Tag.of(target);
  if (entry?.job) note(target, entry, result);
}

/** @param {Waiting} entry */
function forget(entry) {
  entry.move(
    entry.queue === Queue.TIMERS || entry.queue === Queue.IMMEDIATES ? Move.CANCEL : Move.TRANSFER,
  );
  watched.delete(entry);
}

const checkWatched = () => watched.forEach((_, entry) => checkOne(entry));

/** @param {Waiting} entry */
function checkOne(entry) {
  const seen = watched.get(entry);
  if (!seen) return;
  const isReferenced = seen.resource.hasRef?.();
  if (seen.resource._destroyed || isReferenced === undefined) forget(entry);
  else if (isReferenced !== seen.isReferenced) entry.move(isReferenced ? Move.REF : Move.UNREF);
  seen.isReferenced = isReferenced;
}

function checkAfterCallback() {
  // A busy server would spend a tenth of its time on this, so there it is done before each send.
  const isDue = watched.size <= MOST_WATCHED_ALWAYS || ++callbacks % watched.size === 0;
  if (watched.size > 0 && !state.isBurst && isDue) checkWatched();
}

module.exports = { checkAfterCallback, checkOne, checkWatched, forget, noteIfListed, watched };

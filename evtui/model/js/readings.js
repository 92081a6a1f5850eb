// The time as the program reads it. The search for other orders skews it (`racing/skews.py`).

const { ask } = require('./channel.js');
const clock = require('./clock.js');
const { Math } = require('../../runtime/js/intrinsics.js');
const { readClock } = require('../../runtime/js/loops.js');
const { Request, epoch, isRacing, skew } = require('../../runtime/js/settings.js');
const { NONE, currentSite, running } = require('../../runtime/js/stack.js');
const { addRequest } = require('../../runtime/js/tables.js');

/** Readings in a row by one statement are a wait for the clock, and count as two at most. */
const last = { site: NONE, job: NONE, repeats: 0, sleeps: 0, time: 0 };
let count = 0;
let offset = 0;
let padding = 0;
let isListening = isRacing;

function countReading() {
  const site = currentSite();
  last.repeats = site === last.site && running.job === last.job ? last.repeats + 1 : 0;
  if (last.repeats > 1) return;
  if (isListening) isListening = ask('noteReading', count, site, clock.sleeps() > last.sleeps);
  if (count === skew.reading) {
    if (skew.earlyMs > 0) offset -= skew.earlyMs + padding;
    clock.advance(skew.stallMs);
    addRequest(clock.now(), skew.stallMs, Request.STALLED, NONE);
  }
  offset += skew.driftMs;
  count++;
  padding = 0;
  last.site = site;
  last.job = running.job;
  last.sleeps = clock.sleeps();
}

/** In milliseconds since the program began. */
function elapsed() {
  if (!isRacing) return readClock();
  countReading();
  return (last.time = Math.max(last.time, readClock() + offset));
}

/**
 * A time that was taken for the program, such as a frame's, as the program sees it.
 * @param {number} time
 */
function shown(time) {
  if (isRacing) countReading();
  return time + offset;
}

/** Time that the model added, and that need not have passed. @param {number} milliseconds */
const notePadding = (milliseconds) => void (padding += milliseconds);

module.exports = { elapsed, epoch: epoch + skew.dateMs, notePadding, shown };

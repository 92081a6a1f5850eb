// Piping: a readable stream's, and the older kind that a bare `Stream` has.

const { host } = require('../../../../runtime/js/settings.js');
const { tick } = require('../io.js');
const { process } = require('../process.js');
const { lifeOf } = require('./stream-life.js');

/** @typedef {[emitter: any, event: string, listener: Fn]} Subscription */

/** @param {object} target */
const isStandardOutput = (target) => target === process.stdout || target === process.stderr;

/** The listeners of one pipe, which all leave together. */
class Subscriptions {
  /** @type {Subscription[]} */
  all = [];

  /** @type {(emitter: any, event: string, listener: Fn, how?: string) => void} */
  add(emitter, event, listener, how = 'on') {
    // The model's standard output never fills, fails or closes.
    if (isStandardOutput(emitter)) return;
    this.all.push([emitter, event, listener]);
    emitter[emitter[how] ? how : 'on'](event, listener);
  }

  removeAll() {
    for (const [emitter, event, listener] of this.all.splice(0))
      emitter.removeListener(event, listener);
  }
}

/** @type {(target: any) => boolean} */
const hasErrorListener = (target) => !!target._events?.error;

/** @type {Fn} */
function pipe(target, options) {
  const { reading } = lifeOf(this);
  const { pipes, fullTargets } = reading;
  const listeners = new Subscriptions();
  let isPiped = true;
  let hearsDrain = false;
  const stop = () => this.unpipe(target);
  const drained = () => {
    fullTargets.delete(target);
    if (fullTargets.size > 0 || !reading.hasDataListener) return;
    if (!host.hasEarlyStreams) return void this.resume();
    reading.isFlowing = true;
    reading.flow();
  };
  const hold = () => {
    if (!isPiped) return;
    fullTargets.add(target);
    this.pause();
    if (!hearsDrain) listeners.add(target, 'drain', drained);
    hearsDrain = true;
  };
  /** @param {unknown} chunk */
  const forward = (chunk) => {
    try {
      if (target.write(chunk) === false) hold();
    } catch (error) {
      if (host.hasEarlyStreams) throw error;
      target.destroy(error);
    }
  };
  /** @param {unknown} error */
  const failed = (error) => {
    stop();
    if (hasErrorListener(target)) return;
    const life = lifeOf(target);
    if (life && !life.hasEmittedError) life.fail(error);
    else target.emit('error', error);
  };
  const release = () => {
    isPiped = false;
    listeners.removeAll();
    // The drain that this target owes will never be heard.
    const owesDrain = host.hasLateStreams || (lifeOf(target)?.writing?.needsDrain ?? true);
    if (hearsDrain && owesDrain && (fullTargets.size > 0 || reading.hasHadSeveralPipes)) drained();
  };
  pipes.push({ target, release });
  reading.hasHadSeveralPipes ||= pipes.length > 1;

  const ended = options?.end === false || isStandardOutput(target) ? stop : () => target.end();
  if (reading.hasEmittedEnd) tick('pipe: end', ended);
  else listeners.add(this, 'end', ended, 'once');
  // It does nothing here, but programs count a target's listeners.
  listeners.add(target, 'unpipe', () => {});
  listeners.add(this, 'data', forward);
  listeners.add(target, 'error', failed, 'prependListener');
  listeners.add(target, 'close', stop, 'once');
  listeners.add(target, 'finish', stop, 'once');
  if (isStandardOutput(target)) {
    if (!reading.isFlowing) this.resume();
    return target;
  }
  target.emit('pipe', this);
  if (target.writableNeedDrain && !host.hasEarlyStreams) hold();
  else if (!reading.isFlowing) this.resume();
  return target;
}

/** @type {Fn} */
function unpipe(only) {
  const { reading } = lifeOf(this);
  const index = only ? reading.pipes.findIndex((/** @type {any} */ p) => p.target === only) : 0;
  if (index < 0 || reading.pipes.length === 0) return this;
  const removed = reading.pipes.splice(index, only ? 1 : Infinity);
  if (reading.pipes.length === 0 && !host.hasEarlyStreams) this.pause();
  else if (reading.pipes.length === 0) reading.isFlowing = false;
  for (const { target, release } of removed) {
    release();
    if (!isStandardOutput(target)) target.emit('unpipe', this, { hasUnpiped: true });
  }
  return this;
}

/** It has no buffer, and only passes events on. @type {Fn} */
function legacyPipe(target, options) {
  const listeners = new Subscriptions();
  let hasEnded = false;
  /** @param {string} method */
  const finishWith = (method) => () => {
    if (hasEnded) return;
    hasEnded = true;
    target[method]?.();
  };
  const release = () => listeners.removeAll();
  /** @type {Fn} */
  const failed = function (error) {
    release();
    if (!hasErrorListener(this)) this.emit('error', error);
  };
  listeners.add(this, 'data', (chunk) => {
    const isWritable = isStandardOutput(target) || target.writable;
    if (isWritable && target.write(chunk) === false) this.pause?.();
  });
  listeners.add(target, 'drain', () => void (this.readable && this.resume?.()));
  if (options?.end !== false && !isStandardOutput(target)) {
    listeners.add(this, 'end', finishWith('end'));
    listeners.add(this, 'close', finishWith('destroy'));
  }
  for (const side of [this, target]) listeners.add(side, 'error', failed, 'prependListener');
  listeners.add(this, 'end', release);
  for (const side of [this, target]) listeners.add(side, 'close', release);
  if (!isStandardOutput(target)) target.emit('pipe', this);
  return target;
}

module.exports = { legacyPipe, pipe, unpipe };

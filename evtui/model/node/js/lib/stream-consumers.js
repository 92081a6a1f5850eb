// The ways to consume a readable stream: pipe it, iterate over it, or wait for its end.

const { asyncBuiltin } = require('../../../js/promises/awaiting.js');
const { Promise, pending } = require('../../../js/promises/promise.js');
const { refuse, refuseOnHost } = require('../../../js/unmodelled.js');
const { host } = require('../../../../runtime/js/settings.js');
const { tick } = require('../io.js');
const { process } = require('../process.js');
const { AbortError, failure } = require('./failures.js');
const { lifeOf } = require('./stream-life.js');

/** @type {WeakMap<object, { stops: Map<object, () => void>, full: Set<object> }>} */
const pipes = new WeakMap();

/** @type {Fn} */
function pipe(target, { end = true } = {}) {
  const { reading } = lifeOf(this);
  if (target === process.stdout || target === process.stderr) {
    this.on('data', (/** @type {unknown} */ chunk) => target.write(chunk));
    return target;
  }
  const { stops, full } = pipes.get(this) ?? { stops: new Map(), full: new Set() };
  pipes.set(this, { stops, full });
  const stop = () => this.unpipe(target);
  const carryOn = () =>
    host.hasEarlyStreams ? ((reading.isFlowing = true), reading.flow()) : this.resume();
  const hold = () => (full.add(target), this.pause());
  /** @type {Methods} */
  const onSource = {
    end: () => (end ? target.end() : stop()),
    data: (chunk) => target.write(chunk) === false && stops.has(target) && hold(),
  };
  /** @type {Methods} */
  const onTarget = {
    close: stop,
    finish: stop,
    drain: () =>
      full.delete(target) && full.size === 0 && this.listenerCount('data') > 0 && carryOn(),
    error(error) {
      stop();
      if (target.listenerCount('error') === 0) target.emit('error', error);
    },
  };
  if (reading.hasEmittedEnd) tick('pipe: end', onSource.end);
  for (const event in onSource) this.on(event, onSource[event]);
  for (const event in onTarget)
    target[event === 'error' ? 'prependListener' : 'on'](event, onTarget[event]);
  stops.set(target, () => {
    for (const event in onSource) this.removeListener(event, onSource[event]);
    for (const event in onTarget) target.removeListener(event, onTarget[event]);
    onTarget.drain();
  });
  target.emit('pipe', this);
  if (target.writableNeedDrain && !host.hasEarlyStreams) hold();
  else if (!reading.isFlowing) this.resume();
  return target;
}

/** @type {Fn} */
function unpipe(only) {
  const stops = pipes.get(this)?.stops ?? new Map();
  for (const [target, stop] of stops) {
    if (only && target !== only) continue;
    stops.delete(target);
    if (stops.size === 0 && host.hasEarlyStreams) lifeOf(this).reading.isFlowing = false;
    else if (stops.size === 0) this.pause();
    stop();
    target.emit('unpipe', this);
  }
  return this;
}

/**
 * Call back once the stream has ended, failed or closed. Returns what stops listening.
 * @type {Fn}
 */
function finished(stream, options, callback) {
  if (typeof options === 'function') return finished(stream, {}, options);
  refuseOnHost(host.hasEarlyStreams, 'waiting for the end of a stream in this way');
  const life = lifeOf(stream);
  if (!life || options.signal)
    refuse('stream.finished with a signal, or of something else than a stream');
  const { readable = !!life.reading, writable = !!life.writing } = options;
  const isComplete = () =>
    (!readable || life.reading.hasEmittedEnd) && (!writable || life.writing.isFinished);
  const waitsForClose =
    life.autoDestroy &&
    life.emitsClose &&
    readable === !!life.reading &&
    writable === !!life.writing;
  let hasCalled = false;
  /** @type {Fn} */
  const done = (...error) => {
    if (!hasCalled) {
      hasCalled = true;
      callback.apply(stream, error);
    }
  };
  const check = () => !waitsForClose && isComplete() && done();
  const close = () =>
    life.error
      ? done(life.error)
      : isComplete()
        ? done()
        : done(failure('ERR_STREAM_PREMATURE_CLOSE', 'Premature close'));
  /** @type {Methods} */
  const listeners = { end: check, finish: check, error: done, close };
  if (life.isClosed || (!waitsForClose && (isComplete() || life.hasEmittedError)))
    tick('stream: finished', close);
  else for (const event in listeners) stream.on(event, listeners[event]);
  return () =>
    Object.entries(listeners).forEach(([event, listener]) =>
      stream.removeListener(event, listener),
    );
}

/** @type {Fn} */
function iterate() {
  const stream = this;
  let wakeUp = pending();
  let isStarted = false;
  let isOver = false;
  /** @type {unknown[] | undefined} */
  let ending;
  function* next() {
    if (!isStarted && !isOver) {
      isStarted = true;
      stream.on('readable', () => wakeUp.resolve(undefined));
      finished(
        stream,
        { writable: false },
        (/** @type {unknown[]} */ ...error) => ((ending = error), wakeUp.resolve(undefined)),
      );
    }
    while (!isOver) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null)
        return { value: chunk?.then ? /** @type {unknown} */ (yield chunk) : chunk, done: false };
      if (ending) {
        isOver = true;
        stream.destroy();
        if (ending[0]) throw ending[0];
      } else yield (wakeUp = pending()).promise;
    }
    return { value: undefined, done: true };
  }
  /** @param {unknown} value */
  function leave(value) {
    if (isStarted && !isOver) stream.destroy(stream.readableEnded ? null : new AbortError());
    isOver = true;
    return Promise.resolve({ value, done: true });
  }
  return {
    next: () => asyncBuiltin('stream iterator', next()),
    return: leave,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

module.exports = { consumerMethods: { pipe, unpipe, [Symbol.asyncIterator]: iterate }, finished };

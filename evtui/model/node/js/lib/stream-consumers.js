// The ways to consume a readable stream: iterate over it, or wait for its end.

const { asyncBuiltin } = require('../../../js/promises/awaiting.js');
const { Promise, pending } = require('../../../js/promises/promise.js');
const { refuse, refuseOnHost } = require('../../../js/unmodelled.js');
const { host } = require('../../../../runtime/js/settings.js');
const { abortable, requireFunction } = require('../arguments.js');
const { tick } = require('../io.js');
const { AbortError, failure } = require('./failures.js');
const { lifeOf } = require('./stream-life.js');

/**
 * Call back once the stream has ended, failed or closed. Returns what stops listening.
 * @type {Fn}
 */
function finished(stream, options, callback) {
  if (typeof options === 'function') return finished(stream, {}, options);
  refuseOnHost(host.hasEarlyStreams, 'waiting for the end of a stream in this way');
  const life = lifeOf(stream);
  if (!life) refuse('stream.finished of something else than a stream');
  const {
    readable = !!life.reading && !life.reading.isTurnedOff,
    writable = !!life.writing && !life.writing.isTurnedOff,
    ...others
  } = abortable(options ?? {}, 'stream.finished');
  for (const name of ['signal', 'error', 'cleanup']) {
    if (others[name] !== undefined) refuse(`stream.finished with the option ${name}`);
  }
  requireFunction(callback);
  const isComplete = () =>
    (!readable || life.reading?.hasEmittedEnd) && (!writable || life.writing?.isFinished);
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
    throw: () => refuse("throwing into a stream's iterator"),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

module.exports = { consumerMethods: { [Symbol.asyncIterator]: iterate }, finished };

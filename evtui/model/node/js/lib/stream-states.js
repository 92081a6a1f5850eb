// What a program can read of a stream's state: its properties, and the fields of `_readableState`
// and `_writableState` that libraries rely on.

const { Proxy } = require('../../../../runtime/js/intrinsics.js');
const { host } = require('../../../../runtime/js/settings.js');
const { refuse } = require('../../../js/unmodelled.js');
const { lifeOf } = require('./stream-life.js');

/** @typedef {Record<string, (life: any) => unknown>} Getters */

/** @type {Getters} */
const SHARED = {
  destroyed: (life) => life.isDestroyed,
  closed: (life) => life.isClosed,
  errored: (life) => life.error,
};

/** @type {(side: 'reading' | 'writing') => Getters} */
const sharedFields = (side) => ({
  ...SHARED,
  autoDestroy: (life) => life.autoDestroy,
  closeEmitted: (life) => life.hasEmittedClose,
  constructed: (life) => life.isConstructed,
  emitClose: (life) => life.emitsClose,
  errorEmitted: (life) => life.hasEmittedError,
  defaultEncoding: (life) => life[side].defaultEncoding,
  highWaterMark: (life) => life[side].limit,
  length: (life) => life[side].length,
  objectMode: (life) => life[side].isObjectMode,
});

/** @type {Getters} */
const READING_FIELDS = {
  ...sharedFields('reading'),
  emittedReadable: ({ reading }) => reading.hasAnnounced,
  encoding: ({ reading }) => reading.decoder?.encoding ?? null,
  ended: ({ reading }) => reading.hasEnded,
  endEmitted: ({ reading }) => reading.hasEmittedEnd,
  flowing: ({ reading }) => reading.isFlowing,
  needReadable: ({ reading }) => reading.wantsReadable,
  pipes: ({ reading }) => reading.pipes.map((/** @type {any} */ each) => each.target),
  readableListening: ({ reading }) => reading.hasReadableListener,
  reading: ({ reading }) => reading.isReading,
  resumeScheduled: ({ reading }) => reading.isResuming,
};

/** @type {Getters} */
const WRITING_FIELDS = {
  ...sharedFields('writing'),
  bufferedRequestCount: ({ writing }) =>
    writing.isFlushing ? refuse('bufferedRequestCount during a flush') : writing.waiting.length,
  corked: ({ writing }) => writing.corks,
  decodeStrings: ({ writing }) => writing.decodesStrings,
  ended: ({ writing }) => writing.hasEnded,
  ending: ({ writing }) => writing.isEnding,
  finished: ({ writing }) => writing.isFinished,
  needDrain: ({ writing }) => writing.needsDrain,
  writing: ({ writing }) => writing.isWriting,
};

/** Any other use of it refuses. @type {(name: string, fields: Getters) => Getters} */
function internalState(name, fields) {
  const views = new WeakMap();
  /** @param {string} verb */
  const refusal = (verb) => () => refuse(`${verb} ${name}`);
  /** @param {object} life */
  const viewOf = (life) =>
    new Proxy(
      {},
      {
        get: (_, key) =>
          typeof key === 'string' && Object.hasOwn(fields, key) && !host.hasEarlyStreams
            ? fields[key](life)
            : refuse(`${name}.${String(key)}`),
        has: refusal('searching'),
        getOwnPropertyDescriptor: refusal('searching'),
        ownKeys: refusal('listing'),
        set: refusal('changing'),
        defineProperty: refusal('changing'),
        deleteProperty: refusal('changing'),
      },
    );
  return { [name]: (life) => views.get(life) ?? views.set(life, viewOf(life)).get(life) };
}

/** @type {Getters} */
const readableState = {
  ...SHARED,
  ...internalState('_readableState', READING_FIELDS),
  readable: ({ isDestroyed, hasEmittedError, reading }) =>
    !reading.isTurnedOff && !isDestroyed && !hasEmittedError && !reading.hasEmittedEnd,
  readableEnded: READING_FIELDS.endEmitted,
  readableFlowing: READING_FIELDS.flowing,
  readableLength: READING_FIELDS.length,
  readableHighWaterMark: READING_FIELDS.highWaterMark,
  readableObjectMode: READING_FIELDS.objectMode,
  readableEncoding: READING_FIELDS.encoding,
};

/** @type {Getters} */
const writableState = {
  ...SHARED,
  ...internalState('_writableState', WRITING_FIELDS),
  writable: ({ isDestroyed, error, writing }) =>
    !writing.isTurnedOff && !isDestroyed && !error && !writing.isEnding,
  writableEnded: WRITING_FIELDS.ending,
  writableFinished: WRITING_FIELDS.finished,
  writableLength: WRITING_FIELDS.length,
  writableHighWaterMark: WRITING_FIELDS.highWaterMark,
  writableCorked: WRITING_FIELDS.corked,
  writableObjectMode: WRITING_FIELDS.objectMode,
  writableNeedDrain: ({ isDestroyed, writing }) =>
    writing.needsDrain && !isDestroyed && !writing.isEnding,
};

/** @type {Record<string, (life: any, value: unknown) => unknown>} */
const SETTERS = {
  destroyed: (life, value) => (life.isDestroyed = !!value),
  readable: (life, value) => (life.reading.isTurnedOff = !value),
  writable: (life, value) => (life.writing.isTurnedOff = !value),
  readableFlowing: () => refuse('setting readableFlowing'),
  _readableState: () => refuse('setting _readableState'),
  _writableState: () => refuse('setting _writableState'),
};

const FALSE_BEFORE_CONSTRUCTION = ['closed', 'destroyed', 'readable', 'writable'];

/** @type {(prototype: object, getters: Getters) => void} */
function defineState(prototype, getters) {
  for (const [name, read] of Object.entries(getters)) {
    /** @type {Methods} */
    const { get, set } = {
      get() {
        if (lifeOf(this)) return read(lifeOf(this));
        return FALSE_BEFORE_CONSTRUCTION.includes(name) ? false : undefined;
      },
      set(value) {
        if (lifeOf(this)) SETTERS[name](lifeOf(this), value);
      },
    };
    const isSettable = Object.hasOwn(SETTERS, name);
    Object.defineProperty(prototype, name, { configurable: true, get, ...(isSettable && { set }) });
  }
}

module.exports = { defineState, readableState, writableState };

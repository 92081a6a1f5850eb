// The methods of a readable stream, which steer its `Reading`.

const { host } = require('../../../../runtime/js/settings.js');
const { Decoder } = require('../../../js/web/bytes.js');
const { tick } = require('../io.js');
const EventEmitter = require('./events.js');
const { lifeOf, notImplemented } = require('./stream-life.js');

const emitter = EventEmitter.prototype;

/** @param {object} stream */
const ignoresFlowControl = (stream) => host.hasLateStreams && lifeOf(stream).isDestroyed;

/** @type {Methods} */
const readableMethods = {
  push(chunk, encoding) {
    return lifeOf(this).reading.push(chunk, encoding);
  },
  unshift(chunk, encoding) {
    return lifeOf(this).reading.add(chunk, encoding, true);
  },
  read(size) {
    return lifeOf(this).reading.read(parseInt(size, 10));
  },
  _read() {
    throw notImplemented('_read()');
  },
  setEncoding(encoding) {
    const { reading } = lifeOf(this);
    reading.stopFetchingAhead();
    const decoder = (reading.decoder = new Decoder(encoding));
    const text = reading.chunks
      .splice(0)
      .map((/** @type {any} */ chunk) => (typeof chunk === 'string' ? chunk : decoder.write(chunk)))
      .join('');
    if (text) reading.chunks.push(text);
    reading.length = text.length;
    return this;
  },
  on(event, listener) {
    const { reading } = lifeOf(this);
    emitter.on.call(this, event, listener);
    if (event === 'readable') reading.listenForReadable();
    if (event !== 'data') return this;
    reading.hasDataListener = true;
    reading.hasReadableListener ||= this.listenerCount('readable') > 0;
    if (reading.isFlowing !== false) this.resume();
    return this;
  },
  removeListener(event, listener) {
    emitter.removeListener.call(this, event, listener);
    if (event === 'data' && this.listenerCount('data') === 0)
      lifeOf(this).reading.hasDataListener = false;
    if (event === 'readable')
      tick('stream: count listeners', () => lifeOf(this).reading.recountListeners());
    return this;
  },
  removeAllListeners(...given) {
    emitter.removeAllListeners.apply(this, given);
    if (given[0] === 'readable' || given[0] === undefined)
      tick('stream: count listeners', () => lifeOf(this).reading.recountListeners());
    return this;
  },
  resume() {
    if (!ignoresFlowControl(this)) lifeOf(this).reading.resume();
    return this;
  },
  pause() {
    if (ignoresFlowControl(this)) return this;
    const { reading } = lifeOf(this);
    const wasPaused = reading.isFlowing === false;
    reading.isFlowing = false;
    if (!wasPaused) this.emit('pause');
    reading.isPaused = true;
    return this;
  },
  isPaused() {
    return lifeOf(this).reading.isPaused === true || lifeOf(this).reading.isFlowing === false;
  },
};
Object.assign(readableMethods, {
  addListener: readableMethods.on,
  off: readableMethods.removeListener,
});

module.exports = { readableMethods };

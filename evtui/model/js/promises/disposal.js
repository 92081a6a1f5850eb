// AsyncDisposableStack and the disposal of async iterators, on our promises.

const { brief } = require('../brief.js');
const {
  Object,
  Symbol,
  TypeError,
  apply,
  define,
  global,
  install,
  isObject,
  list,
} = require('../../../runtime/js/intrinsics.js');
const { methodOf } = require('./async-iterator.js');
const { asyncBuiltin } = require('./awaiting.js');
const { disposerOf } = require('./coroutine.js');

const { ReferenceError, SuppressedError } = global;

/** @param {unknown} callback */
function requireFunction(callback) {
  if (typeof callback !== 'function') throw new TypeError(`${brief(callback)} is not a function`);
  return callback;
}

class AsyncDisposableStack {
  /**
   * Null once disposed. An absent resource is a null entry.
   * @type {((() => unknown) | null)[] | null}
   */
  #disposers = list();

  get #open() {
    if (this.#disposers) return this.#disposers;
    throw new ReferenceError('Cannot use an already-disposed AsyncDisposableStack');
  }

  get disposed() {
    return this.#disposers === null;
  }

  /** @param {unknown} resource */
  use(resource) {
    this.#open.push(resource === null || resource === undefined ? null : disposerOf(resource));
    return resource;
  }

  /** @type {(resource: unknown, onDispose: unknown) => unknown} */
  adopt(resource, onDispose) {
    const disposers = this.#open;
    const dispose = requireFunction(onDispose);
    disposers.push(() => dispose(resource));
    return resource;
  }

  /** @param {unknown} onDispose */
  defer(onDispose) {
    this.#open.push(/** @type {() => unknown} */ (requireFunction(onDispose)));
  }

  move() {
    const moved = new AsyncDisposableStack();
    moved.#disposers = this.#open;
    this.#disposers = null;
    return moved;
  }

  disposeAsync() {
    return asyncBuiltin('disposeAsync', AsyncDisposableStack.#dispose(this));
  }

  /**
   * @param {any} stack
   * @returns {Generator<unknown, void, any>}
   */
  static *#dispose(stack) {
    if (!isObject(stack) || !(#disposers in stack)) {
      throw new TypeError(`Method disposeAsync called on incompatible receiver ${brief(stack)}`);
    }
    const disposers = stack.#disposers ?? list();
    stack.#disposers = null;
    let failure = null;
    let hasAwaited = disposers.length === 0;
    while (disposers.length > 0) {
      const dispose = disposers.pop();
      if (!dispose) continue;
      try {
        const result = dispose();
        hasAwaited = true;
        yield result;
      } catch (error) {
        failure = { error: failure ? new SuppressedError(error, failure.error) : error };
      }
    }
    if (!hasAwaited && !failure) yield undefined;
    if (failure) throw failure.error;
  }
}

const { prototype } = AsyncDisposableStack;
define(prototype, Symbol.asyncDispose, prototype.disposeAsync);
define(prototype, Symbol.toStringTag, 'AsyncDisposableStack', { writable: false });
define(global, 'AsyncDisposableStack', AsyncDisposableStack);

/** @param {unknown} iterator */
function* closeIterator(iterator) {
  const close = methodOf(iterator, 'return');
  if (close) yield apply(close, iterator, []);
}

install(Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype), {
  [Symbol.asyncDispose]() {
    return asyncBuiltin('asyncDispose', closeIterator(this));
  },
});

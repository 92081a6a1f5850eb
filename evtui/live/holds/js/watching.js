// Hears of each resource that Node makes, and follows timers and ticks, which are never held.

const {
  WeakMap,
  apply,
  define,
  global,
  regexp,
  string,
} = require('../../../runtime/js/intrinsics.js');
const { hookResources, load, util } = require('../../node/js/node.js');
const { watchHandle, watchWorkers } = require('./handles.js');
const { isAnythingHeld, observer } = require('./holding.js');
const { log } = require('./log.js');
const { activity, begin, eachSetTimer, end, noteTimer, now } = require('./operations.js');
const { context, look, originOf } = require('./origins.js');
const { watchFiles, watchRequest } = require('./requests.js');

/** @typedef {import('./origins.js').Origin} Origin */

const { AsyncResource, executionAsyncResource } = load('async_hooks');
/** The recorder's, if there is one, which leaves out the probes. */
const { toString } = Function.prototype;
const FAILS = /\bthrow\b|\b(rej|reject|abort|fail|exit)\(|\bnew \w*Error\b/;
const DECIDES = /\b(if|switch|try|await)\b|[?&|]/;
const QUOTED = /(['"`]).*?\1/g;
const LONGEST_WATCHDOG = 300;
/** What to do as each resource's callback begins. @type {WeakMap<object, () => void>} */
const entrances = new WeakMap();
/**
 * A tick lends its origin only for its own run, and then this one comes back.
 * @type {WeakMap<object, Origin | null>}
 */
const originsBeforeTicks = new WeakMap();

function isAnythingAwaited() {
  let hasTimer = false;
  eachSetTimer(() => (hasTimer = true));
  return hasTimer || activity.inFlight + activity.peers.size > 0 || isAnythingHeld();
}

/** @param {any} timer */
function noteRunnersTimer(timer) {
  entrances.set(timer, () => {
    context.current = null;
    log('runner timer', timer._idleTimeout, isAnythingAwaited());
  });
}

/** A timeout that the user has made: its callback can only fail. @param {any} timer */
function isWatchdog({ _onTimeout: callback, _timerArgs: given }) {
  if (given && util.types.isNativeError(given[0])) return true;
  const text = typeof callback === 'function' ? apply(toString, callback, []) : '';
  if (!regexp.exec(FAILS, text)) return false;
  const code = string.replace(text, QUOTED, '');
  return (
    code.length < LONGEST_WATCHDOG && !!regexp.exec(FAILS, code) && !regexp.exec(DECIDES, code)
  );
}

/** @type {(timer: any, kind: 'timer' | 'immediate') => void} */
function watchTimer(timer, kind) {
  const seen = look();
  if (seen.isRunners) return kind === 'timer' ? noteRunnersTimer(timer) : undefined;
  const origin = originOf(kind, seen);
  if (string.startsWith(seen.setter, 'node:')) return handOn(timer, origin);
  const operation = begin(origin, kind, kind, timer._idleTimeout);
  if (kind === 'timer' && isWatchdog(timer)) {
    entrances.set(timer, () => {
      if (isAnythingAwaited()) log('watchdog');
      end(operation);
    });
    return;
  }
  entrances.set(timer, () => end(operation));
  if (operation && kind === 'timer') noteTimer(timer);
}

/** For a callback that is no operation itself. @type {(resource: object, origin: Origin | null) => void} */
function handOn(resource, origin) {
  const { running } = activity;
  entrances.set(resource, () => {
    context.current = origin;
    activity.running = running;
    activity.lastAt = now();
  });
}

/** @param {object} tick */
function watchTick(tick) {
  const seen = look();
  const isUsers = seen.frames.length > 0 || seen.isRunners;
  const origin = isUsers ? originOf('tick', seen) : context.current;
  entrances.set(tick, () => {
    originsBeforeTicks.set(tick, context.current);
    context.current = origin;
  });
}

/** @type {(id: number, type: string, trigger: number, resource: any) => void} */
function init(_id, type, _trigger, resource) {
  if (type === 'PROMISE' || observer.state.isOurOwnWork || resource instanceof AsyncResource)
    return;
  if (type === 'TickObject') watchTick(resource);
  else if (type === 'Timeout') watchTimer(resource, 'timer');
  else if (type === 'Immediate') watchTimer(resource, 'immediate');
  // The HTTP parser is called from inside a socket's callback, which has set the origin.
  else if (!string.startsWith(type, 'HTTP')) {
    handOn(resource, context.current);
    watchRequest(type, resource);
    watchHandle(type, resource);
  }
}

const before = () => entrances.get(executionAsyncResource())?.();

function after() {
  const origin = originsBeforeTicks.get(executionAsyncResource());
  if (origin !== undefined) context.current = origin;
}

function watchFetch() {
  const original = global.fetch;
  if (!original) return;
  /** @type {(input: unknown, ...rest: unknown[]) => unknown} */
  function fetch(input, ...rest) {
    const origin = originOf('fetch');
    const call = () => apply(original, global, [input, ...rest]);
    return context.ofFetch.run(origin && { ...origin, call: 'fetch' }, call);
  }
  define(global, 'fetch', fetch, { enumerable: true });
}

function start() {
  watchFiles();
  watchWorkers();
  watchFetch();
  hookResources({ init, before, after });
}

module.exports = { start };

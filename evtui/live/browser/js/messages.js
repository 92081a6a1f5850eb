// Messages that the page sends to itself, from the post to the task that delivers each.

const {
  Reflect,
  WeakMap,
  apply,
  global,
  isObject,
  list,
  string,
} = require('../../../runtime/js/intrinsics.js');
const { JobKind, Priority, Queue, Stage } = require('../../../runtime/js/settings.js');
const { intercept, interceptClass } = require('./intercept.js');
const { typesHeardBy } = require('./listeners.js');
const { beginTask, joinTasks, task } = require('./tasks.js');
const { askedFor } = require('./turns.js');

const { addEventListener } = global.EventTarget.prototype;
const { location } = global;

/** The messages on their way to a port or to the window, oldest first. @type {WeakMap<object, ReturnType<typeof askedFor>[]>} */
const onTheWayTo = new WeakMap();
/** @type {WeakMap<object, object>} */
const peers = new WeakMap();

/** Our listener comes first, and does not start a port. @param {object} receiver */
function watchReceiver(receiver) {
  const entries = list();
  onTheWayTo.set(receiver, entries);
  /** @param {any} event */
  const hear = (event) => {
    if (!event.isTrusted || (receiver === global && event.source !== global) || !entries.length)
      return;
    beginTask(Stage.TASK, entries.shift());
    task.event = event;
  };
  apply(addEventListener, receiver, ['message', hear, true]);
}

/** @type {(receiver: object, name: string) => void} */
function posted(receiver, name) {
  const entry = askedFor(JobKind.EVENT, Queue.TASKS, `message: ${name}`);
  onTheWayTo.get(receiver)?.push(entry);
  // A port that nothing listens to may not have been started, or may be in a worker by now.
  const willArrive = receiver === global || typesHeardBy(receiver).includes('message');
  if (entry.isShown && willArrive) joinTasks(entry, Priority.USER_VISIBLE);
}

/** @param {any} target */
function isForThisOrigin(target) {
  const origin = (isObject(target) ? target.targetOrigin : target) ?? '/';
  return origin === '*' || origin === '/' || string.startsWith(`${origin}/`, `${location.origin}/`);
}

function start() {
  watchReceiver(global);
  interceptClass('MessageChannel', (original, given, target) => {
    const channel = /** @type {any} */ (Reflect.construct(original, given, target));
    const { port1, port2 } = channel;
    peers.set(port1, port2).set(port2, port1);
    watchReceiver(port1);
    watchReceiver(port2);
    return channel;
  });
  intercept(global.MessagePort.prototype, 'postMessage', (original, self, given) => {
    apply(original, self, given);
    const peer = peers.get(self);
    if (peer) posted(peer, 'MessagePort');
  });
  intercept(global.MessagePort.prototype, 'close', (original, self, given) => {
    apply(original, self, given);
    peers.delete(peers.get(self) ?? self);
    peers.delete(self);
  });
  intercept(global, 'postMessage', (original, self, given) => {
    apply(original, self, given);
    if ((self ?? global) === global && isForThisOrigin(given[1])) posted(global, 'window');
  });
}

module.exports = { start };

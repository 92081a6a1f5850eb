// Finds the task, or the frame, that an event belongs to, and names it by its source.

const { global, regexp } = require('../../../runtime/js/intrinsics.js');
const { JobKind, Priority, Queue, Stage } = require('../../../runtime/js/settings.js');
const { NOWHERE } = require('../../../runtime/js/stack.js');
const { addArrival, intern } = require('../../../runtime/js/tables.js');
const { NOBODY } = require('../../js/causes.js');
const { Entry, Tag } = require('../../js/entries.js');
const { nameOf } = require('./internals.js');
const { markers } = require('./markers.js');
const { beginTask, joinFrame, task, watchForEnd } = require('./tasks.js');

const { FocusEvent, HTMLDialogElement, MessageEvent, UIEvent, document } = global;
const { addEventListener } = global.EventTarget.prototype;
const OF_A_FRAME = /^(scroll|scrollend|resize|fullscreenchange|(transition|animation).*)$/;
const OF_A_DEVICE = /^(pointer|mouse|key|touch|wheel|click)/;
const OF_A_FORM = /^(input|change|submit|reset)$/;
const OF_AN_INTERACTION =
  /^(pointer|mouse|key)(down|up|press)$|click|input|change|submit|focus|blur/;
const OF_LOADING = /^(DOMContentLoaded|load|readystatechange|pageshow)$/;
const NETWORK = /^(XMLHttpRequest|WebSocket|EventSource|(img|script|link|iframe)\b)/;

/** The press of a button or a key, with all that follows it. It gets a row once it is heard. */
class Interaction {
  /** @type {import('../../js/causes.js').Owner | null} */
  #owner = null;

  /**
   * @param {string} name
   * @param {number} time
   */
  constructor(name, time) {
    this.name = name;
    this.time = time;
  }

  get owner() {
    return (this.#owner ??= { ...NOBODY, arrival: addArrival(this.time, intern(this.name)) });
  }
}

/** @type {Interaction | null} */
let interaction = null;
let isKeyDown = false;

/** @type {(event: any) => boolean} */
function isInput(event) {
  // `autofocus` moves the focus with no user.
  if (event instanceof FocusEvent) return interaction !== null;
  return event instanceof UIEvent || !!regexp.exec(OF_A_FORM, event.type);
}

/** @type {(event: any) => boolean} */
const isOfAFrame = ({ type, target }) =>
  !!regexp.exec(OF_A_FRAME, type) ||
  nameOf(target) === 'MediaQueryList' ||
  (type === 'close' && target instanceof HTMLDialogElement);

/** @param {any} event */
const inputName = ({ type, target }) => `${type} ${nameOf(target)}`;

/** @param {any} event */
function entryFor(event) {
  const { type, target } = event;
  const name = nameOf(target);
  if (isInput(event)) return new Entry(JobKind.INPUT, Queue.TASKS, inputName(event), NOWHERE);
  if ((target === document || target === global) && regexp.exec(OF_LOADING, type))
    return new Entry(JobKind.LOADING, Queue.TASKS, `loading: ${type}`, NOWHERE);
  const isStorage = type === 'storage' || regexp.exec(/^IDB/, name);
  const source = isStorage
    ? 'storage'
    : regexp.exec(NETWORK, name)
      ? 'network'
      : event instanceof MessageEvent
        ? 'message'
        : 'event';
  const label = source === type ? `message: ${name}` : `${source}: ${type}`;
  /** @type {InstanceType<typeof Entry> | undefined} */
  const request = Tag.of(target);
  const entry = new Entry(JobKind.EVENT, Queue.TASKS, label, request?.from ?? NOWHERE);
  if (request) entry.cause = request.cause;
  return entry;
}

/** @param {any} event */
function isInTheSameTask(event) {
  if (markers.waiting > 0) return true;
  if (!task.mayGoOn || task.stage === Stage.RENDER || event instanceof MessageEvent) return false;
  if (regexp.exec(OF_A_DEVICE, event.type) && event.timeStamp !== task.timeStamp)
    return event.type === 'keypress' && task.event?.type === 'keydown';
  return true;
}

/** The browser is about to call a listener, on an empty stack. @param {any} event */
function beginEvent(event) {
  if (event === task.event) return;
  if (isOfAFrame(event)) joinFrame();
  else if (!isInTheSameTask(event)) {
    const entry = entryFor(event);
    beginTask(Stage.TASK, entry, entry.kind === JobKind.INPUT ? Priority.INPUT : undefined);
    task.timeStamp = event.timeStamp;
    if (entry.kind === JobKind.INPUT) entry.madeAt = Math.max(0, event.timeStamp);
    if (!(event instanceof MessageEvent)) watchForEnd();
  } else if (task.stage === Stage.SCRIPT && markers.waiting === 0) task.stage = Stage.TASK;
  // A task goes by the first of its events that is heard.
  const { entry } = task;
  if (entry?.kind === JobKind.INPUT && !entry.job && isInput(event)) entry.label = inputName(event);
  task.event = event;
}

/** Whom a listener of the running task serves. @param {any} event */
function ownerOf(event) {
  const isUsers = task.entry?.kind === JobKind.INPUT && regexp.exec(OF_AN_INTERACTION, event.type);
  return isUsers && interaction ? interaction.owner : (task.entry?.owner ?? NOBODY);
}

function start() {
  /** @type {(type: string, hear: (event: any) => unknown) => void} */
  const listen = (type, hear) =>
    addEventListener.call(
      global,
      type,
      (/** @type {any} */ event) => event.isTrusted && hear(event),
      { capture: true, passive: true },
    );
  /** @type {(verb: string, event: any) => Interaction} */
  const begin = (verb, { target, timeStamp }) =>
    (interaction = new Interaction(`${verb} ${nameOf(target)}`, timeStamp));
  listen('pointerdown', (event) => begin('click', event));
  // Which key it was is left out, since it may be a part of a password.
  listen('keydown', (event) => (isKeyDown = !!begin('key', event)));
  listen('keyup', () => (isKeyDown = false));
  listen('beforeinput', (event) => isKeyDown || begin('edit', event));
}

module.exports = { beginEvent, ownerOf, start };

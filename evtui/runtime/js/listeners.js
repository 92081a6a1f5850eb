// Notes listeners and their events, on any kind of target. Most events cost no row: one is written
// only where it can explain why a listener was not called.

const { identify } = require('./functions.js');
const { Map, Stamp, String, isObject } = require('./intrinsics.js');
const probes = require('./probes.js');
const { EventFact } = require('./settings.js');
const { NONE, currentStatement } = require('./stack.js');
const { addListening, intern, nextStep } = require('./tables.js');

/** A program may make up a name for each message. */
const MOST_EVENTS_REMEMBERED = 256;

/** One type of event on one target. */
class Topic {
  /** Of its latest event. */
  step = NONE;
  site = NONE;
  hasUnwrittenEvent = false;
  hasHadListener = false;
  wantsNextEvent = false;

  /** @type {(kind: number, listener?: number, fn?: number, site?: number, step?: number) => void} */
  write(kind, listener = NONE, fn = NONE, site = currentStatement(), step = nextStep() - 1) {
    addListening(kind, this.target, intern(String(this.event)), listener, fn, site, step);
  }

  /**
   * @param {number} target
   * @param {unknown} event
   */
  constructor(target, event) {
    this.target = target;
    this.event = event;
  }
}

let lastId = 0;

/** What is known of a target or a listener. A WeakMap would slow a server's garbage collection. */
class Known extends Stamp {
  #id = ++lastId;
  /** @type {Map<unknown, Topic> | undefined} */
  #topics;

  /** @type {(value: any) => boolean} */
  static has(value) {
    return isObject(value) && #id in value;
  }

  /** @type {(value: any) => number} */
  static idOf(value) {
    return (#id in value ? value : new Known(value)).#id;
  }

  /** @type {(value: any) => Map<unknown, Topic> | undefined} */
  static topicsOf(value) {
    return isObject(value) && #topics in value ? value.#topics : undefined;
  }

  /** @type {(value: any) => Map<unknown, Topic>} */
  static makeTopics(value) {
    return ((#topics in value ? value : new Known(value)).#topics ??= new Map());
  }
}

/** @type {(target: any, event: unknown) => Topic | undefined} */
const knownTopic = (target, event) => Known.topicsOf(target)?.get(event);

/** Naming an event that is an object would run its code. @type {typeof knownTopic} */
function topicOf(target, event) {
  const known = knownTopic(target, event);
  if (known || !isObject(target) || isObject(event)) return known;
  const topics = Known.makeTopics(target);
  if (topics.size >= MOST_EVENTS_REMEMBERED) topics.clear();
  const topic = new Topic(Known.idOf(target), event);
  topics.set(event, topic);
  return topic;
}

/** A function that captures is another listener than one that does not. @type {Fn} */
const idOf = (listener, captures) => 2 * Known.idOf(listener) + (captures ? 1 : 0);

/** @param {unknown} listener */
const siteOf = (listener) => (typeof listener === 'function' ? identify(listener) : NONE);

/**
 * `hasMissedIt` says that the target's own state shows that the event has come already.
 * @type {(target: unknown, event: unknown, listener: unknown, captures?: boolean,
 *   hasMissedIt?: boolean) => void}
 */
function added(target, event, listener, captures, hasMissedIt) {
  const topic = probes.depth > 0 && isObject(listener) && topicOf(target, event);
  if (!topic) return;
  if (topic.hasUnwrittenEvent)
    topic.write(EventFact.EVENT_EMITTED, NONE, NONE, topic.site, topic.step);
  else if (hasMissedIt) topic.write(EventFact.EVENT_EMITTED, NONE, NONE, NONE, NONE);
  topic.hasUnwrittenEvent = false;
  topic.hasHadListener = topic.wantsNextEvent = true;
  topic.write(EventFact.LISTENER_ADDED, idOf(listener, captures), siteOf(listener));
}

/** @type {(topic: Topic | undefined, listener: number) => void} NONE stands for all. */
function noteRemoval(topic, listener) {
  if (!topic?.hasHadListener) return;
  topic.wantsNextEvent = true;
  topic.write(EventFact.LISTENER_REMOVED, listener);
}

/** @type {(target: unknown, event: unknown, listener: any, captures?: boolean) => void} */
function removed(target, event, listener, captures) {
  if (Known.has(listener)) noteRemoval(knownTopic(target, event), idOf(listener, captures));
}

/** @type {(target: any, given: unknown[]) => void} With the arguments of `removeAllListeners`. */
function removedAll(target, given) {
  if (given.length > 0) noteRemoval(knownTopic(target, given[0]), NONE);
  else Known.topicsOf(target)?.forEach((topic) => noteRemoval(topic, NONE));
}

/** @type {(target: unknown, event: unknown) => void} */
function emitted(target, event) {
  const topic = topicOf(target, event);
  if (!topic) return;
  topic.step = nextStep() - 1;
  topic.site = currentStatement();
  topic.hasUnwrittenEvent = !topic.wantsNextEvent;
  if (topic.wantsNextEvent) topic.write(EventFact.EVENT_EMITTED);
  topic.wantsNextEvent = false;
}

/** @type {(target: unknown, event: unknown, stopper: unknown) => void} */
function stopped(target, event, stopper) {
  const topic = knownTopic(target, event);
  if (topic?.hasHadListener) topic.write(EventFact.EVENT_STOPPED, NONE, siteOf(stopper));
}

module.exports = { added, emitted, removed, removedAll, stopped };

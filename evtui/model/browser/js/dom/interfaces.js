// The class of each kind of element, made on first use from the members that Chromium's has.

const { Map, Reflect, define, global, install } = require('../../../../runtime/js/intrinsics.js');
const { unmodelled } = require('../../../js/unmodelled.js');
const { callNow, defineHandlers } = require('../../../js/web/events.js');
const { partsOf } = require('../location.js');
const { reset, submit } = require('./activation.js');
const { EVENTS, INTERFACES } = require('./chromium-members.js');
const { liveElements } = require('./collections.js');
const state = require('./control-state.js');
const { HTMLElement, reflect, reflectFlags } = require('./elements.js');
const { gettersFor } = require('./members.js');
const { contentOf, itemIn, itemOf, words } = require('./tree.js');

const TEXTS = words(
  'alt content defaultValue download htmlFor max min name pattern placeholder rel step target type',
);
const FLAGS = words(
  'defaultChecked defer disabled multiple noModule noValidate open readOnly required',
);
const FIELDS = words('button input option output select textarea');

/** Each serves every class that has a member of its name. */
const MODELLED = {
  get checked() {
    return state.isChecked(itemOf(this));
  },
  set checked(isOn) {
    state.setChecked(itemOf(this), !!isOn);
  },
  get selected() {
    return state.isChecked(itemOf(this));
  },
  set selected(isOn) {
    const select = state.enclosing(itemOf(this), 'select');
    if (select && isOn) state.choose(select, itemOf(this));
    else itemOf(this).set('selected', isOn ? '' : null);
  },
  get selectedIndex() {
    return state.optionsOf(itemOf(this)).findIndex(state.isChecked);
  },
  set selectedIndex(index) {
    state.choose(itemOf(this), state.optionsOf(itemOf(this))[index]);
  },
  get options() {
    return liveElements(() => state.optionsOf(itemOf(this)));
  },
  get elements() {
    return liveElements(() => state.controlsOf(itemOf(this)), itemOf(this));
  },
  get text() {
    return itemOf(this).text;
  },
  set text(text) {
    itemOf(this).node.textContent = text;
  },
  /** @param {unknown} [submitter] */
  requestSubmit(submitter) {
    callNow(submit(itemOf(this), itemIn(submitter) ?? null));
  },
  reset() {
    callNow(reset(itemOf(this)));
  },
};
install(MODELLED, gettersFor({ form: state.formOf, control: state.labelledBy }));

const FIELD = {
  get value() {
    return state.valueOf(itemOf(this));
  },
  set value(text) {
    itemOf(this).own.valueBeforeEdit = undefined;
    state.setValue(itemOf(this), text === null ? '' : `${text}`);
  },
  get type() {
    return state.typeOf(itemOf(this));
  },
  set type(text) {
    itemOf(this).set('type', `${text}`);
  },
};

/** @type {(holder: object, tag: string, names: string[]) => void} */
function addMembers(holder, tag, names) {
  /** @param {string[]} wanted */
  const among = (wanted) => names.filter((name) => wanted.includes(name));
  reflect(holder, among(TEXTS));
  reflectFlags(holder, among(FLAGS));
  reflect(holder, among(['href', 'src']), (text) =>
    text === null ? '' : (partsOf(text)?.href ?? text),
  );
  for (const members of FIELDS.includes(tag) ? [MODELLED, FIELD] : [MODELLED]) {
    for (const name of among(Object.getOwnPropertyNames(members)))
      Reflect.defineProperty(holder, name, { ...Reflect.getOwnPropertyDescriptor(members, name) });
  }
  if (tag === 'template') install(holder, gettersFor({ content: contentOf }));
  if (tag === 'body') defineHandlers(holder, EVENTS.body, () => global);
  if (tag === 'progress') {
    reflect(holder, ['value'], (text) => Math.max(Number(text) || 0, 0));
    reflect(holder, ['max'], (text) => Number(text) || 1);
  }
  if (tag === 'script') {
    install(holder, {
      get async() {
        return (
          itemOf(this).own.isAsync ?? (itemOf(this).has('async') || !itemOf(this).own.isStarted)
        );
      },
      set async(isOn) {
        itemOf(this).own.isAsync = !!isOn;
      },
    });
  }
}

/** @type {Map<string, any>} */
const made = new Map();

/** @param {string} name */
function interfaceNamed(name) {
  if (!made.has(name)) {
    const Class = class extends HTMLElement {};
    const [tags, members] = INTERFACES[name].map(words);
    define(Class, 'name', name, { writable: false });
    define(Class.prototype, Symbol.toStringTag, name, { writable: false });
    addMembers(Class.prototype, tags[0], members);
    unmodelled(
      Class.prototype,
      `${name}.`,
      members.filter((member) => !(member in Class.prototype)).join(' '),
      false,
    );
    made.set(name, Class);
  }
  return made.get(name);
}

const nameByTag = new Map(
  Object.entries(INTERFACES).flatMap(([name, [tags]]) => words(tags).map((tag) => [tag, name])),
);

/** @param {string} tag */
const classForTag = (tag) =>
  nameByTag.has(tag) ? interfaceNamed(`${nameByTag.get(tag)}`) : HTMLElement;

module.exports = { classForTag, interfaceNamed };

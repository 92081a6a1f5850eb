// What form controls hold besides their attributes: a value, a tick, the focus.

const { refuse } = require('../../../js/unmodelled.js');
const { inheritedStyle, inlineStyle } = require('./style.js');
const { root, words } = require('./tree.js');

/** @typedef {InstanceType<typeof import('./tree.js').Item>} Item */

const CONTROLS = words('button fieldset input optgroup option select textarea');
const TEXT_TYPES = words('text search tel url email password number');
const BUTTON_TYPES = words('button image reset submit');
const INPUT_TYPES = [
  ...TEXT_TYPES,
  ...BUTTON_TYPES,
  ...words('checkbox color date datetime-local file hidden month radio range time week'),
];

const focused = { item: /** @type {Item | null} */ (null) };

/** @type {(item: Item) => string} */
function typeOf(item) {
  const written = item.get('type')?.toLowerCase() ?? '';
  if (item.tag === 'input') return INPUT_TYPES.includes(written) ? written : 'text';
  if (item.tag === 'button')
    return written === 'button' || written === 'reset' ? written : 'submit';
  if (item.tag === 'select') return item.has('multiple') ? 'select-multiple' : 'select-one';
  return item.tag === 'textarea' || item.tag === 'output' || item.tag === 'fieldset'
    ? item.tag
    : '';
}

/** @param {Item} item */
const isControl = (item) => CONTROLS.includes(item.tag);
/** @param {Item} item */
const isButton = (item) => BUTTON_TYPES.includes(typeOf(item));
/** @param {Item} item */
const isTickBox = (item) => ['checkbox', 'radio'].includes(typeOf(item));
/** @param {Item} item */
const takesText = (item) => item.tag === 'textarea' || TEXT_TYPES.includes(typeOf(item));
/** @param {Item} item */
const isDisabled = (item) =>
  isControl(item) &&
  item.lineage.some((each) => each.has('disabled') && (each === item || each.tag === 'fieldset'));

/** @param {Item} item */
function hidesItself(item) {
  if (item.tag === 'head' || typeOf(item) === 'hidden') return true;
  const display = item.has('style') && inlineStyle(item, 'display');
  return display ? display === 'none' : item.has('hidden');
}

/**
 * It takes no room. No style sheet is read, so this sees only what elements say of themselves.
 * @param {Item} item
 */
const isHidden = (item) => item.lineage.some(hidesItself);
/** @param {Item} item */
const isVisible = (item) =>
  !isHidden(item) && !['hidden', 'collapse'].includes(inheritedStyle(item, 'visibility'));
/** The user can get at it. @param {Item} item */
const isReachable = (item) =>
  item.isConnected && isVisible(item) && !item.lineage.some((each) => each.has('inert'));

/** @param {string | null} id */
const byId = (id, within = root) => (id ? within.find((item) => item.get('id') === id) : null);
/** @type {(item: Item, tag: string) => Item | null} */
const enclosing = (item, tag) => item.lineage.find((each) => each.tag === tag) ?? null;
/** @param {Item} item */
const formOf = (item) => (item.has('form') ? byId(item.get('form')) : enclosing(item, 'form'));
/** @param {Item} form Or a fieldset. */
const controlsOf = (form) =>
  form.tag === 'fieldset'
    ? form.findAll(typeOf)
    : (form.isConnected ? root : form).findAll((item) => typeOf(item) && formOf(item) === form);
/** @param {Item} label */
const labelledBy = (label) =>
  label.has('for')
    ? byId(label.get('for'))
    : label.find((item) => typeOf(item) && item.tag !== 'fieldset');
/** @param {Item} select */
const optionsOf = (select) => select.findAll((item) => item.tag === 'option');

/** @param {Item} select @returns {Item | undefined} */
function selectedIn(select) {
  if (select.has('multiple')) refuse('what is chosen in a <select multiple>');
  const options = optionsOf(select);
  if (select.own.selected === null) return undefined;
  return (
    options.find((option) => option === select.own.selected) ??
    options.findLast((option) => option.has('selected')) ??
    options.find((option) => !isDisabled(option))
  );
}

/** @type {(item: Item) => boolean} */
function isChecked(item) {
  const select = item.tag === 'option' && enclosing(item, 'select');
  return select
    ? selectedIn(select) === item
    : isTickBox(item) && (item.own.checked ?? item.has('checked'));
}

/** The ticked button of its group. @param {Item} radio */
function tickedBeside(radio) {
  const [name, top] = [radio.get('name'), /** @type {Item} */ (radio.lineage.at(-1))];
  return name
    ? top.find(
        (item) =>
          typeOf(item) === 'radio' &&
          item.get('name') === name &&
          formOf(item) === formOf(radio) &&
          isChecked(item),
      )
    : null;
}

/** @param {Item} item @param {boolean} isOn */
function setChecked(item, isOn) {
  if (isOn && typeOf(item) === 'radio') tickedBeside(item)?.setState('checked', false);
  item.setState('checked', isOn);
}

/** @type {(item: Item | undefined) => string} */
function valueOf(item) {
  if (!item) return '';
  if (item.tag === 'select') return valueOf(selectedIn(item));
  if (item.tag === 'option') return item.get('value') ?? words(item.text).join(' ');
  if (item.tag === 'textarea' || item.tag === 'output') return item.own.value ?? item.text;
  return item.own.value ?? item.get('value') ?? (isTickBox(item) ? 'on' : '');
}

/** @param {Item} select @param {Item | undefined} option */
function choose(select, option) {
  select.own.selected = option ?? null;
  select.setState('value', valueOf(option));
}

/** @param {Item} item @param {string} text */
function setValue(item, text) {
  const type = typeOf(item);
  if (item.tag === 'select')
    choose(
      item,
      optionsOf(item).find((option) => valueOf(option) === text),
    );
  else if (item.tag === 'output') item.node.textContent = text;
  else if (!type || type === 'hidden' || isButton(item) || isTickBox(item)) item.set('value', text);
  else if (type === 'number')
    item.setState('value', /^-?(?:\d+|\d*\.\d+)(?:e[-+]?\d+)?$/i.test(text) ? text : '');
  else
    item.setState(
      'value',
      type === 'textarea' ? text.replace(/\r\n?/g, '\n') : text.replace(/[\r\n]/g, ''),
    );
}

module.exports = {
  byId,
  choose,
  controlsOf,
  enclosing,
  focused,
  formOf,
  isButton,
  isChecked,
  isControl,
  isDisabled,
  isHidden,
  isReachable,
  isTickBox,
  isVisible,
  labelledBy,
  optionsOf,
  selectedIn,
  setChecked,
  setValue,
  takesText,
  tickedBeside,
  typeOf,
  valueOf,
};

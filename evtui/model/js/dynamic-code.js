// Code made at run time gets probes too. Without them its awaits would bypass our queues.

const { ask } = require('./channel.js');
const { named } = require('../../runtime/js/functions.js');
const {
  Function,
  Object,
  Proxy,
  Reflect,
  apply,
  define,
  global,
  globalEval,
  isObject,
  list,
  regexp,
} = require('../../runtime/js/intrinsics.js');
const probes = require('../../runtime/js/probes.js');
const { currentSite } = require('../../runtime/js/stack.js');
const { refuse } = require('./unmodelled.js');

const NEEDS_PROBES = /[{]|=>|\b(?:eval|for|while|import|throw)\b/;
const MISSING_CONTEXT = /super|new\.target|Private field/;

/** @param {unknown} code */
function probed(code) {
  if (typeof code !== 'string' || !regexp.exec(NEEDS_PROBES, code)) return code;
  try {
    Function(regexp.exec(/^#!/, code) ? `//${code}` : code);
  } catch (error) {
    // Only the real eval knows whether `super` or `#name` is allowed; it also words the error.
    if (!regexp.exec(MISSING_CONTEXT, /** @type {Error} */ (error).message)) return code;
  }
  return ask('probeEval', code, currentSite())[0];
}

const { eval: indirectEval } = {
  /** @param {any} code */
  eval: (code) => globalEval(/** @type {string} */ (probed(code))),
};
define(global, 'eval', indirectEval);

let isLent = false;
probes.lendEval = () => {
  isLent = Reflect.getOwnPropertyDescriptor(global, 'eval')?.value === indirectEval;
  if (isLent) Reflect.set(global, 'eval', globalEval);
};
probes.reclaimEval = (/** @type {unknown} */ callee) => {
  if (isLent) Reflect.set(global, 'eval', indirectEval);
  return callee === globalEval;
};
probes.evalCode = (/** @type {boolean} */ isEval, /** @type {unknown} */ code) =>
  isEval ? probed(code) : code;
probes.importFrom = () => () => refuse('import()');

/**
 * Stand in for `Function` or one of its async and generator relatives.
 * @param {any} example
 * @param {string} keyword
 */
function interceptConstructor(example, keyword) {
  const prototype = Object.getPrototypeOf(example);
  const native = prototype.constructor;
  /** @type {(given: any[], newTarget: any) => Function} */
  const build = (given, newTarget) => {
    const texts = list();
    for (let i = 0; i < given.length; i++) texts[i] = `${given[i]}`;
    apply(native, undefined, texts); // It throws the syntax errors.
    const body = texts.pop() ?? '';
    // Nameless until it exists, since the body cannot see the name.
    const made = indirectEval(`(${keyword} (${texts.join(',')}\n) {\n${body}\n})`);
    const wanted = newTarget.prototype;
    if (isObject(wanted)) Reflect.setPrototypeOf(made, wanted);
    return named(made, 'anonymous');
  };
  const standIn = new Proxy(
    native,
    /** @type {ProxyHandler<any>} */ ({
      __proto__: null,
      apply: (_, _this, given) => build(given, native),
      construct: (_, given, newTarget) => build(given, newTarget),
    }),
  );
  Reflect.defineProperty(prototype, 'constructor', { value: standIn });
  if (native !== Function) Reflect.setPrototypeOf(native, global.Function);
  return standIn;
}

global.Function = interceptConstructor(() => {}, 'function');
interceptConstructor(function* () {}, 'function*');
interceptConstructor(async () => {}, 'async function');
interceptConstructor(async function* () {}, 'async function*');

module.exports = { indirectEval };

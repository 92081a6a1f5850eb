// A value as V8 names it in an error message, without running any of the program's code.

const { Object, Reflect, String, isArray, isObject } = require('../../runtime/js/intrinsics.js');

/**
 * The name of the nearest named constructor on the prototype chain.
 * @param {object} value
 * @returns {string | null}
 */
function className(value) {
  for (let link = /** @type {object | null} */ (value); link; link = Object.getPrototypeOf(link)) {
    const constructor = Reflect.getOwnPropertyDescriptor(link, 'constructor')?.value;
    if (
      typeof constructor === 'function' &&
      constructor.name !== '' &&
      isInstance(value, constructor)
    ) {
      return String(constructor.name);
    }
  }
  return null;
}

/** @type {(value: object, constructor: Function) => boolean} */
function isInstance(value, constructor) {
  try {
    return value instanceof constructor;
  } catch {
    return false;
  }
}

/** @param {unknown} value */
function brief(value) {
  if (typeof value === 'string') return `"${value}"`;
  if (!isObject(value)) return String(value);
  return isArray(value) ? '[object Array]' : `#<${className(value) ?? 'Object'}>`;
}

/**
 * With its type, as in "number 5 is not iterable".
 * @param {unknown} value
 */
function typed(value) {
  if (value === undefined || isObject(value)) return typeof value;
  return `${typeof value} ${brief(value)}`;
}

module.exports = { brief, className, typed };

// Stands in for the browser's functions. A proxy keeps the name, the length and the look of one.

const { Object, Proxy, Reflect, global } = require('../../../runtime/js/intrinsics.js');

/**
 * A browser may lack the function.
 * @type {(holder: any, name: string, apply: (original: any, self: any, given: any[]) => any) =>
 *   void}
 */
function intercept(holder, name, apply) {
  const original = holder && Reflect.getOwnPropertyDescriptor(holder, name)?.value;
  if (typeof original === 'function') holder[name] = new Proxy(original, handler({ apply }));
}

/** @type {(name: string, construct: (original: any, given: any[], target: any) => any) => void} */
function interceptClass(name, construct) {
  const original = global[name];
  if (original)
    original.prototype.constructor = global[name] = new Proxy(original, handler({ construct }));
}

/** @param {ProxyHandler<any>} traps */
const handler = (traps) => Object.setPrototypeOf(traps, null);

module.exports = { intercept, interceptClass };

// What a value holds that the language cannot see.

const { util } = require('./node.js');
const { stateOf } = require('./promise-state.js');

const { isNativeError, isPromise, isProxy } = util.types;
const PROXY = new (class Proxy {})();

/** Node does not give a proxy's target, so an empty object takes its place. @type {Fn} */
const unwrap = (value) => (isProxy(value) ? PROXY : value);

/** @param {object} value */
const specialText = (value) => isPromise(value) && `Promise { <${stateOf(value)}> }`;

module.exports = { isError: isNativeError, outcomeOf: () => null, specialText, unwrap };

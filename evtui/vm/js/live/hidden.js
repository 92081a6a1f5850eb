// What a value holds that the language cannot see. It stands in for `../inspection/hidden.js`.

const { Map, Object } = require('../intrinsics.js');
const { process, util } = require('./node.js');

const { inspect } = util;
const { isNativeError, isPromise, isProxy } = util.types;
const SHORTEST_SECRET = 4;
const SHALLOW = { depth: 0, customInspect: false, colors: false, maxStringLength: 40, breakLength: Infinity };
const { env } = process;
const STAND_INS = { proxy: new (class Proxy {})(), environment: new (class Environment {})() };
const secrets = new Map(Object.values(env).map((text) => [text, true]));

/** @type {(value: object) => any} */
const unwrap = (value) => (value === env ? STAND_INS.environment : isProxy(value) ? STAND_INS.proxy : value);

/** @param {object} promise @returns {string} */
const promiseText = (promise) => inspect(promise, SHALLOW);

/** @param {object} value */
const specialText = (value) => isPromise(value) && `Promise { ${/<pending>|<rejected>/.exec(promiseText(value))?.[0] ?? '<fulfilled>'} }`;

/** Traces get passed around, and an environment holds keys. @param {string} text */
const isSecret = (text) => text.length >= SHORTEST_SECRET && secrets.has(text);

module.exports = { isError: isNativeError, isSecret, outcomeOf: () => null, promiseText, specialText, unwrap };

// What a value holds that the language cannot see. It stands in for `../inspection/hidden.js`.

const { Object } = require('../intrinsics.js');
const { process, util } = require('./node.js');

const { inspect } = util;
const { isNativeError, isPromise, isProxy } = util.types;
const SHORTEST_SECRET = 4;
const SHORTEST_INSIDE = 8;
const SHALLOW = { depth: 0, customInspect: false, colors: false, maxStringLength: 40, breakLength: Infinity };
const { env } = process;
const STAND_INS = { proxy: new (class Proxy {})(), environment: new (class Environment {})() };
/** @type {string[]} */
let secrets = [];

/** A program can add to it, as dotenv does. */
function readEnvironment() {
  secrets = Object.values(env).filter((text) => text.length >= SHORTEST_SECRET);
}

/** @type {(value: object) => any} */
const unwrap = (value) => (value === env ? STAND_INS.environment : isProxy(value) ? STAND_INS.proxy : value);

/** @param {object} promise @returns {string} */
const promiseText = (promise) => inspect(promise, SHALLOW);

/** @param {object} value */
const specialText = (value) => isPromise(value) && `Promise { ${/<pending>|<rejected>/.exec(promiseText(value))?.[0] ?? '<fulfilled>'} }`;

/** Traces get passed around, and an environment holds keys. @param {string} text */
const isSecret = (text) => secrets.some((each) => text === each || (each.length >= SHORTEST_INSIDE && each[0] !== '/' && text.includes(each)));

module.exports = { isError: isNativeError, isSecret, outcomeOf: () => null, promiseText, readEnvironment, specialText, unwrap };

// Has Python add probes to the user's own files as Node loads them, and hides those from stack traces.

const { Error, Map, Object, apply, define, errorText, list } = require('../intrinsics.js');
const { ask } = require('./baton.js');
const { fs, load, process } = require('./node.js');

const Module = load('module');
const { fileURLToPath } = load('url');
const RUNTIME = 'evtui-runtime';
/** By the name that V8 knows it by. @type {Map<string, string>} */
const probedFiles = new Map();

/** @type {(name: string, code: any) => any} */
function probed(name, code) {
  const path = name.startsWith('file:') ? fileURLToPath(name) : name;
  if (code === null || code === undefined || /^\w+:|[/\\]node_modules[/\\]|\.json$/.test(path)) return code;
  if (/\.[cm]?ts$/.test(path) && !process.features.typescript) return code;
  const answer = ask('probe', path, typeof code === 'string' ? code : load('buffer').Buffer.from(code).toString());
  if (answer) probedFiles.set(name, path).set(path, path);
  return answer ?? code;
}

function hookLoading() {
  if (Module.registerHooks) {
    /** @type {Fn} */
    const hook = (url, context, next) => {
      const loaded = next(url, context);
      return /json|wasm|builtin|addon/.test(loaded.format) ? loaded : { ...loaded, source: probed(url, loaded.source) };
    };
    Module.registerHooks({ load: hook });
    return;
  }
  const { _compile } = Module.prototype;
  Module.prototype._compile = /** @type {Fn} */ function (code, name, ...rest) {
    return apply(_compile, this, [probed(name, code), name, ...rest]);
  };
  // Node 20 reads an ES module through this, with a URL and no options.
  const { promises } = fs;
  promises.readFile = new Proxy(promises.readFile, {
    apply(read, self, given) {
      const result = apply(read, self, given);
      const isModule = given.length === 1 && given[0]?.protocol === 'file:' && /node:internal\/modules\/esm/.test(`${new Error().stack}`.split('\n')[1]);
      return isModule ? result.then((/** @type {unknown} */ code) => probed(given[0].href, code)) : result;
    },
  });
}

/** @type {(error: any, callSites: any[]) => string} */
function prepareStackTrace(error, callSites) {
  const isNodes = Object.getOwnPropertySymbols(Object.getPrototypeOf(error) ?? {}).concat(Object.getOwnPropertySymbols(error)).some((key) => key.description === 'kIsNodeError');
  const frames = list();
  for (const site of callSites) {
    const name = site.getScriptNameOrSourceURL();
    if (name !== RUNTIME) frames.push([`${site}`, probedFiles.get(name) ?? '', site.getPosition()]);
  }
  const lines = frames.some((frame) => frame[1]) ? ask('unprobeFrames', frames) : frames.map((frame) => frame[0]);
  return [isNodes ? `${error.name} [${error.code}]: ${error.message}` : errorText(error), ...lines].join('\n    at ');
}

function start() {
  hookLoading();
  define(Error, 'prepareStackTrace', prepareStackTrace);
}

module.exports = { start };

// Has Python add probes to the user's own files, after any other tool has compiled them.

const { Map, Object, apply, define, regexp, string } = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');
const { Omission, live } = require('../../../runtime/js/settings.js');
const { ask } = require('./channel.js');
const { isCalledByUser, noteProbed, rawCallSites } = require('./call-sites.js');
const { Buffer, load, process } = require('./node.js');
const { omit } = require('./omissions.js');
const { wrap } = require('../../js/wrap.js');

const Module = load('module');
const { extname } = load('path');
const { URL, fileURLToPath } = load('url');
const NOT_CODE = /json|wasm|builtin|addon/;
const NOT_THE_USERS = /^\w\w+:|^[^/\\]*$|[/\\]node_modules[/\\]|\.(json|wasm|node)$/;

/** The files whose latest text Python has been offered. */
const offered = new Map();
/** Those that a handler in `require.extensions` will compile, and so must get as they are. */
const compiledLater = new Map();
let isCoverageOn = !!process.env.NODE_V8_COVERAGE;

/** @param {any} code */
const textOf = (code) => (typeof code === 'string' ? code : Buffer.from(code).toString());

/** @param {string} name A path or a URL. */
const pathOf = (name) => (string.startsWith(name, 'file:') ? fileURLToPath(name) : name);

/**
 * @typedef {{ isWrapped: boolean, offsets: import('./call-sites.js').Offsets }} Sandbox
 * @type {(name: string, code: any, sandbox?: Sandbox) => any}
 */
function probed(name, code, sandbox) {
  if (code === null || code === undefined) return code;
  if (string.startsWith(name, 'data:') && !string.endsWith(name, ',') && probes.depth > 0)
    omit(Omission.GENERATED);
  const path = pathOf(name);
  if (regexp.exec(NOT_THE_USERS, path) || path === live.preload) return code;
  const text = textOf(code);
  offered.set(path, true);
  if (string.includes(text, live.runtimeName)) return code; // It has come round in another format.
  const how = {
    runs_typescript: !!process.features.typescript && !sandbox,
    is_wrapped: !!sandbox?.isWrapped,
    indent: -(sandbox?.offsets.column ?? 0),
    is_covered: isCoverageOn,
  };
  const answer = ask('probe', path, name, text, how);
  if (!answer) return code;
  noteProbed(name, sandbox?.offsets);
  noteProbed(path, sandbox?.offsets);
  return answer;
}

/**
 * As `--experimental-transform-types` is about to, which cannot take probes along.
 * @type {(url: string, loaded: any) => any}
 */
function transformed(url, loaded) {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    const options = { mode: 'transform', sourceMap: true, sourceUrl: url };
    const source = Module.stripTypeScriptTypes(textOf(loaded.source), options);
    return {
      ...loaded,
      source,
      format: string.replace(loaded.format, /-?typescript/, '') || undefined,
    };
  } catch {
    return loaded; // Node reports the error itself.
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** The hook that was registered last sees the final text, so ours goes on top of each other. */
function hookLoading(/** @type {boolean} */ mendsRequire) {
  const { registerHooks } = Module;
  let newest = 0;
  function addHook() {
    const number = ++newest;
    /** @type {Fn} */
    function load(url, context, next) {
      let loaded = next(url, context);
      if (number !== newest || regexp.exec(NOT_CODE, loaded.format)) return loaded;
      if (compiledLater.delete(pathOf(url))) return loaded;
      if (process.features.typescript === 'transform' && regexp.exec(/typescript/, loaded.format))
        loaded = transformed(url, loaded);
      // Only an import has attributes. This other format is run by the real CommonJS loader.
      const isMended = mendsRequire && loaded.format === 'commonjs' && context.importAttributes;
      const format = isMended ? 'commonjs-sync' : loaded.format;
      return { ...loaded, format, source: probed(url, loaded.source) };
    }
    registerHooks({ load });
  }
  addHook();
  wrap(Module, 'registerHooks', { after: (_, given) => given[0].load && addHook() });
  watchCompiling();
}

/** @param {Function} compile */
const withProbes = (compile) =>
  /** @type {Fn} */ function (code, name, format) {
    return apply(compile, this, [probed(name, code), name, format]);
  };

/** A file that the hook has not had gets its probes here. A getter adds no frame for the others. */
function watchCompiling() {
  let compile = Module.prototype._compile;
  const nodesHandler = Module._extensions['.js'];
  Object.defineProperty(Module.prototype, '_compile', {
    get() {
      const { filename } = this;
      if (typeof filename === 'string') {
        const handler = Module._extensions[extname(filename)] ?? Module._extensions['.js'];
        const hasProbes = offered.delete(filename) && handler === nodesHandler;
        return hasProbes || regexp.exec(NOT_THE_USERS, filename) ? compile : withProbes(compile);
      }
      if (this !== Module.prototype && isCalledByUser()) omit(Omission.GENERATED);
      return compile;
    },
    set(value) {
      if (this === Module.prototype) return void (compile = value);
      if (!Object.hasOwn(this, '_compile')) compiledLater.set(this.filename, true);
      define(this, '_compile', value, { enumerable: true });
    },
  });
}

/** V8 counts coverage by offsets into the text, which probes would move. */
function watchCoverage() {
  if (!process.features.inspector) return;
  /** @param {any[]} given */
  const before = (given) => (isCoverageOn ||= given[0] === 'Profiler.startPreciseCoverage');
  wrap(load('inspector').Session.prototype, 'post', { before });
}

/** The loader of ES modules reads a file by its URL, with no options. @param {any[]} given */
const isModuleRead = (given) => given.length === 1 && given[0] instanceof URL;

function isCalledByLoader() {
  const callSites = rawCallSites();
  // The first two frames are this function and its caller.
  return callSites[2]?.getFileName() === 'node:internal/modules/esm/load';
}

/** The loader keeps the `readFileSync` that it finds when it first runs, so it is run now. */
function patchSynchronousReads() {
  const fs = load('fs');
  const { readFileSync } = fs;
  const { emitWarning } = process;
  /** @type {Fn} */
  fs.readFileSync = (...given) => {
    const code = apply(readFileSync, fs, given);
    return isModuleRead(given) ? probed(given[0].href, code) : code;
  };
  process.emitWarning = () => {}; // Node 22.12 warns that `require` of a module is experimental.
  new Module('')._compile('import "data:text/javascript,"', `${live.folder}/empty.mjs`, 'module');
  fs.readFileSync = readFileSync;
  process.emitWarning = emitWarning;
}

function patchLoading() {
  if (process.features.require_module) patchSynchronousReads();
  Module.prototype._compile = withProbes(Module.prototype._compile);

  const { promises } = load('fs');
  const read = promises.readFile;
  /** @type {Fn} */
  promises.readFile = function readFile(...given) {
    const result = apply(read, this, given);
    if (!isModuleRead(given) || !isCalledByLoader()) return result;
    return result.then((/** @type {unknown} */ code) => probed(given[0].href, code));
  };
  // Such hooks read files on a thread of their own.
  wrap(Module, 'register', { before: () => omit(Omission.LOADER) });
  if (regexp.exec(/--(experimental-)?loader/, process.env.NODE_OPTIONS)) omit(Omission.LOADER);
}

/** @param {{ usesHooks: boolean, mendsRequire: boolean }} loading */
function start({ usesHooks, mendsRequire }) {
  // A stack trace would find its name by where it is kept, which is about to change.
  define(Module.prototype._compile, 'name', '_compile', { writable: false });
  if (usesHooks) hookLoading(mendsRequire);
  else patchLoading();
  watchCoverage();
}

module.exports = { probed, start };

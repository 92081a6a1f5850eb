// CommonJS modules. `model/node/modules.py` finds and compiles their files.

const { ask } = require('../../../js/channel.js');
const { apply, globalEval } = require('../../../../runtime/js/intrinsics.js');
const probes = require('../../../../runtime/js/probes.js');
const { enter } = require('../../../../runtime/js/stack.js');
const { unmodelled } = require('../../../js/unmodelled.js');
const { wrongType } = require('../arguments.js');
const { refuseIfReplaced } = require('../../../js/replacements.js');
const { LOADERS, builtIn, edge, isRequiredPath } = require('./built-in.js');

/** @type {Record<string, any>} */
const cache = Object.create(null);
/** @type {any} */
let main;
/** They can import CommonJS in turn, so `main.js` ties the two together. */
const esModules = { require: /** @type {Fn} */ (() => {}) };

/**
 * A root keeps its separator: `C:` alone means the current folder on that drive.
 * @param {string} path
 */
function folderOf(path) {
  const folder = path.replace(/[/\\][^/\\]*$/, '');
  return /^(?:[a-z]:)?$/i.test(folder) ? path.slice(0, folder.length + 1) : folder;
}

/** @type {(location: any) => string} */
const pathOf = (location) =>
  `${location}`.startsWith('file:') ? builtIn('url').fileURLToPath(location) : location;

/** @type {(filename: string, compiled: any, isMain?: boolean) => unknown} */
function run(filename, compiled, isMain = false) {
  if (compiled.format === 'invalid')
    throw require('../../../js/modules/linking.js').syntaxError(compiled);
  if (compiled.format === 'module') return esModules.require(filename, compiled);
  const self = {
    id: isMain ? '.' : filename,
    path: folderOf(filename),
    exports: {},
    filename,
    loaded: false,
  };
  unmodelled(self, 'module.', 'children parent paths require');
  if (isMain) main = self;
  cache[filename] = self;
  const depth = probes.depth;
  try {
    if (compiled.format === 'json') self.exports = JSON.parse(compiled.text);
    else {
      const body = globalEval(compiled.code);
      enter(compiled.site);
      apply(body, self.exports, [self.exports, createRequire(filename), self, filename, self.path]);
    }
    self.loaded = true;
  } finally {
    probes.depth = depth;
    if (!self.loaded) delete cache[filename];
  }
  return self.exports;
}

/** @type {(filename: string, compiled?: unknown) => any} */
const load = (filename, compiled) =>
  cache[filename] ? cache[filename].exports : run(filename, compiled ?? ask('compile', filename));

/** @param {any} location */
function createRequire(location) {
  const from = pathOf(location);
  /** @param {string} id */
  const resolve = (id) => {
    if (!isRequiredPath(id)) return builtIn(id) && id;
    refuseIfReplaced('modules');
    const filename = ask('resolve', builtIn('path').resolve(folderOf(from), id), true);
    if (filename) return filename;
    const error = new Error(`Cannot find module '${id}'\nRequire stack:\n- ${from}`);
    throw Object.assign(error, { code: 'MODULE_NOT_FOUND', requireStack: [from] });
  };
  /** @param {unknown} id */
  const requireModule = (id) => {
    if (typeof id !== 'string') throw wrongType('id', 'string', id);
    return isRequiredPath(id) ? load(resolve(id)) : builtIn(id);
  };
  Object.defineProperty(requireModule, 'name', { value: 'require' });
  unmodelled(requireModule, 'require.', 'extensions');
  return Object.assign(requireModule, { resolve, main, cache });
}

LOADERS.module = () => edge({ createRequire }, 'module');

module.exports = { esModules, folderOf, load, pathOf, run };

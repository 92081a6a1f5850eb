// How Node finds an ES module's imports.

const { ask } = require('../../../js/channel.js');
const { codedError } = require('../../../js/errors.js');
const { Module, create, linked, modules } = require('../../../js/modules/linking.js');
const settings = require('../../../../runtime/js/settings.js');
const { refuse } = require('../../../js/unmodelled.js');
const { isWindows } = require('../platform.js');
const { builtIn, isPath } = require('./built-in.js');
const commonjs = require('./commonjs.js');

/** @param {string} path */
function metaOf(path) {
  const url = () => builtIn('url').pathToFileURL(path).href;
  return {
    __proto__: null,
    dirname: commonjs.folderOf(path),
    filename: path,
    main: path === settings.path,
    resolve: (/** @type {string} */ specifier) =>
      isPath(specifier)
        ? new (builtIn('url').URL)(specifier, url()).href
        : refuse('import.meta.resolve of a package'),
    get url() {
      return url();
    },
  };
}

/** @param {string} path */
const driveAsScheme = (path) =>
  codedError(
    Error,
    'ERR_UNSUPPORTED_ESM_URL_SCHEME',
    'Only URLs with a scheme in: file, data, and node are supported by the default ESM loader. ' +
      'On Windows, absolute paths must be valid file:// URLs. ' +
      `Received protocol '${path.slice(0, 2).toLowerCase()}'`,
  );

/** @type {import('../../../js/modules/linking.js').Loader['find']} */
function find(specifier, from, type, fresh, place) {
  if (/^[a-z]:[\\/]/i.test(specifier) && isWindows()) throw driveAsScheme(specifier);
  if (!isPath(specifier)) {
    const key = specifier.replace(/^node:/, '');
    const module = modules.get(key) ?? new Module(key, { format: 'builtin' });
    module.expose(builtIn(specifier, 'import', place));
    return module;
  }
  if (/[?#]/.test(specifier)) refuse('an import with a query or a fragment');
  const wanted = specifier.startsWith('file:')
    ? builtIn('url').fileURLToPath(specifier)
    : builtIn('path').resolve(
        commonjs.folderOf(from),
        decodeURI(isWindows() ? specifier.replace(/^\/(?=[a-z]:)/i, '') : specifier),
      );
  const path = ask('resolve', wanted, false);
  if (!path)
    throw codedError(
      Error,
      'ERR_MODULE_NOT_FOUND',
      `Cannot find module '${wanted}' imported from ${from}`,
    );
  if (path.endsWith('.json') && type !== 'json') {
    throw codedError(
      TypeError,
      'ERR_IMPORT_ATTRIBUTE_MISSING',
      `Module "${require('../lib/url.js').pathToFileURL(path).href}" needs an import attribute of "type: json"`,
    );
  }
  return modules.get(path) ?? create(loader, path, ask('compile', path), fresh);
}

const loader = { find, metaOf, valueOf: commonjs.load };

module.exports = {
  /** @type {(path: string, compiled: unknown) => InstanceType<typeof Module>} */
  linkFile: (path, compiled) =>
    modules.get(path) ?? linked(loader, (fresh) => create(loader, path, compiled, fresh)),
  /**
   * @type {(specifier: string, from: string, type: string | null,
   *   onLoaded: (module: InstanceType<typeof Module>) => void) => InstanceType<typeof Module>}
   */
  linkImport: (specifier, from, type, onLoaded) =>
    linked(loader, (fresh) => {
      const module = find(specifier, from, type, fresh);
      onLoaded(module);
      return module;
    }),
};

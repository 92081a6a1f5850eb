// Starts the runtime. Python wraps each of the other files in a function and passes in their text.

/**
 * @param {Record<string, string>} bodies
 * @param {string} main
 * @param {object} settings
 */
module.exports = (bodies, main, settings) => {
  const SETTINGS = '/runtime/js/settings.js';
  const compile = eval;
  const call = Reflect.apply;
  const { lastIndexOf, slice, startsWith } = String.prototype;
  /** @type {Record<string, { exports: any }>} */
  const loaded = Object.create(null);
  /** @param {string} path */
  const parent = (path) => call(slice, path, [0, call(lastIndexOf, path, ['/'])]);

  /** @type {(folder: string, name: string) => string} */
  const resolve = (folder, name) =>
    call(startsWith, name, ['../'])
      ? resolve(parent(folder), call(slice, name, [3]))
      : `${folder}/${call(startsWith, name, ['./']) ? call(slice, name, [2]) : name}`;

  /** @param {string} path */
  function load(path) {
    if (!loaded[path]) {
      const module = { exports: {} };
      /** @param {string} name */
      const require = (name) => load(resolve(parent(path), name));
      compile(bodies[path])(require, module);
      loaded[path] = module;
      loaded[SETTINGS].exports.loaded += bodies[path].length;
    }
    return loaded[path].exports;
  }

  Object.assign(load(SETTINGS), settings, { loaded: 0 });
  return load(main);
};

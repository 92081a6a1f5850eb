// Starts the runtime. Python wraps each of the other files in a function and passes them in.

/** @typedef {(require: (name: string) => any, module: { exports: any }) => void} Body */

/**
 * @param {Record<string, Body>} bodies
 * @param {object} settings
 */
module.exports = (bodies, settings) => {
  const call = Reflect.apply;
  const { lastIndexOf, slice, startsWith } = String.prototype;
  /** @type {Record<string, { exports: any }>} */
  const loaded = Object.create(null);
  /** @param {string} path */
  const parent = (path) => call(slice, path, [0, call(lastIndexOf, path, ['/'])]);

  /** @param {string} path */
  function load(path) {
    if (!loaded[path]) {
      const module = { exports: {} };
      /** @param {string} name */
      const require = (name) =>
        call(startsWith, name, ['../'])
          ? load(parent(parent(path)) + call(slice, name, [2]))
          : load(parent(path) + call(slice, name, [1]));
      bodies[path](require, module);
      loaded[path] = module;
    }
    return loaded[path].exports;
  }

  Object.assign(load('/settings.js'), settings);
  return load('/main.js');
};

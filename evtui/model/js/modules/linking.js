// Loads a graph of ES modules, and binds each import to what it names.

const { define, globalEval } = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');
const { refuse } = require('../unmodelled.js');

/**
 * What differs between the hosts. `find` returns a known module, or a new one from `create`.
 * @typedef {object} Loader
 * @property {(specifier: string, from: string, type: string | null, fresh: Module[],
 *   place?: string) => Module} find
 * @property {(key: string) => object} metaOf
 * @property {(key: string, compiled: any) => unknown} valueOf Of a file that is no ES module.
 */

const NAMESPACE = '*';
/** @type {Map<string, Module>} */
const modules = new Map();

class Module {
  /** @type {'new' | 'running' | 'waiting' | 'done' | 'failed'} */
  status = 'new';
  /** @type {Map<string, Module>} */
  dependencies = new Map();
  /** @type {Record<string, () => unknown>} */
  getters = {};
  /** How many levels of imports had to be loaded under it. */
  height = 0;
  /** @type {any} */
  #namespace;

  /**
   * @param {string} key
   * @param {any} compiled Without code, it stands for something that is no ES module.
   */
  constructor(key, compiled) {
    this.key = key;
    this.compiled = compiled;
    this.awaits = !!compiled.awaits;
    /** @type {() => any} */
    this.start = () => {};
    modules.set(key, this);
  }

  /** @returns {string[]} */
  names(seen = new Set()) {
    const { exports, reexports = {}, stars = [] } = this.compiled;
    if (seen.has(this)) return [];
    seen.add(this);
    const starred = stars.flatMap((/** @type {string} */ from) =>
      this.dependencies.get(from)?.names(seen),
    );
    return [
      ...Object.keys(exports ?? this.getters),
      ...Object.keys(reexports),
      ...starred.filter((/** @type {string} */ name) => name !== 'default'),
    ];
  }

  /** @type {(name: string) => (() => unknown) | undefined} */
  getter(name) {
    const { format, exports = {}, reexports = {}, stars = [] } = this.compiled;
    if (name === NAMESPACE) return () => this.namespace;
    if (format === 'commonjs')
      return () =>
        Object.hasOwn(this.getters, name)
          ? this.getters[name]()
          : refuse(`importing ${name}, which ${this.key} does not export,`);
    if (Object.hasOwn(exports, name))
      return () =>
        (this.getters[name] ?? refuse('a cycle through a module with top-level await'))();
    if (Object.hasOwn(reexports, name))
      return this.dependencies.get(reexports[name][0])?.getter(reexports[name][1]);
    if (Object.hasOwn(this.getters, name)) return () => this.getters[name]();
    const holders = stars.map((/** @type {string} */ from) => this.dependencies.get(from));
    return name === 'default'
      ? undefined
      : holders
          .find((/** @type {Module} */ each) => each.names(new Set([this])).includes(name))
          ?.getter(name);
  }

  get namespace() {
    if (this.#namespace) return this.#namespace;
    const namespace = (this.#namespace = Object.create(null));
    for (const name of new Set(this.names().sort()))
      Object.defineProperty(namespace, name, { get: this.getter(name), enumerable: true });
    define(namespace, Symbol.toStringTag, 'Module', { writable: false, configurable: false });
    /** @type {Fn} */
    const shown = (_depth, _options, inspect) =>
      `[Module: null prototype] ${inspect({ ...namespace })}`;
    define(namespace, Symbol.for('nodejs.util.inspect.custom'), shown);
    return Object.preventExtensions(namespace);
  }

  /** Export a value as the default, and its properties by their names. @param {any} value */
  expose(value, hasNames = true) {
    const isKeyed = hasNames && Object(value) === value;
    const names = !isKeyed
      ? []
      : this.compiled.format === 'builtin'
        ? Object.getOwnPropertyNames(value)
        : Object.keys(value);
    for (const name of names) this.getters[name] = () => value[name];
    this.getters.default = () => value;
  }

  /** @param {object} meta */
  bind(meta) {
    const { code, imports } = this.compiled;
    const scope = Object.create(null);
    for (const [local, [from, name]] of /** @type {[string, string[]][]} */ (
      Object.entries(imports)
    )) {
      const get = this.dependencies.get(from)?.getter(name);
      if (!get)
        throw new SyntaxError(
          `The requested module '${from}' does not provide an export named '${name}'`,
        );
      const set = () => {
        throw new TypeError('Assignment to constant variable.');
      };
      Object.defineProperty(scope, local, { get, set });
    }
    const publish = (/** @type {Module['getters']} */ getters) => (this.getters = getters);
    const body = globalEval(code)(scope).bind(undefined, probes, publish, meta);
    if (this.awaits) this.start = body;
    else {
      const steps = body();
      steps.next();
      this.start = () => steps.next();
    }
  }
}

/** @param {{ report: string }} compiled */
function syntaxError({ report }) {
  const error = new SyntaxError(
    report.slice(report.lastIndexOf('\n') + 1).replace(/^SyntaxError.*?: /, ''),
  );
  error.stack = report;
  return error;
}

/** @type {(loader: Loader, key: string, compiled: any, fresh: Module[]) => Module} */
function create(loader, key, compiled, fresh) {
  if (compiled.format === 'invalid') throw syntaxError(compiled);
  const module = new Module(key, compiled);
  fresh.push(module);
  if (compiled.format !== 'module') {
    module.getters.default = () => undefined;
    module.start = () => module.expose(loader.valueOf(key, compiled), compiled.format !== 'json');
  }
  for (const [specifier, type, place] of compiled.requests ?? []) {
    const dependency = loader.find(specifier, key, type, fresh, place);
    module.dependencies.set(specifier, dependency);
    module.height = Math.max(
      module.height,
      1 + (dependency.status === 'new' ? dependency.height : 0),
    );
  }
  return module;
}

/**
 * Link what the function loads. If any of it fails, none of it is kept.
 * @type {(loader: Loader, load: (fresh: Module[]) => Module) => Module}
 */
function linked(loader, load) {
  /** @type {Module[]} */
  const fresh = [];
  try {
    const root = load(fresh);
    for (const module of fresh)
      if (module.compiled.format === 'module') module.bind(loader.metaOf(module.key));
    return root;
  } catch (error) {
    for (const module of fresh) modules.delete(module.key);
    throw error;
  }
}

module.exports = { Module, create, linked, modules, syntaxError };

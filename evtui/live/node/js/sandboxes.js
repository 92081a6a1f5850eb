// Test runners compile the user's files with `vm`, often in a context of their own. By then the text
// has left the runner's cache, so probes never get into that.

const { toString } = require('../../../runtime/js/functions.js');
const intrinsics = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');
const { Omission, live } = require('../../../runtime/js/settings.js');
const { isCalledByUser, watchFormatter } = require('./call-sites.js');
const { load } = require('./node.js');
const { omit } = require('./omissions.js');
const { watchConsole } = require('./output.js');
const { probed } = require('./sources.js');
const { wrap } = require('../../js/wrap.js');

const { Proxy, Reflect, WeakMap, apply, define, global } = intrinsics;
const vm = load('vm');
const { Script } = vm;
const { runInContext } = Script.prototype;

const equipped = new WeakMap();
const probedScripts = new WeakMap();

/** Let the probes in a context reach the recorder. @param {any} [context] */
function equip(context) {
  if (context && vm.isContext(context) && !equipped.has(context)) {
    equipped.set(context, true);
    const name = live.runtimeName;
    const code = `let ${name}; (given) => ((${name} = given), [Error, Function])`;
    const builtIns = apply(runInContext, new Script(code), [context])(probes);
    watchFormatter(builtIns[0]);
    define(builtIns[1].prototype, 'toString', toString);
  }
  watchConsole((context ?? global).console);
}

/**
 * Replace the code among a call's arguments, if it is one of the user's files.
 * @type {(given: any[], options: any, isWrapped: boolean) => boolean}
 */
function addProbes(given, options, isWrapped) {
  const [code] = given;
  const name = typeof options === 'string' ? options : (options?.filename ?? options?.identifier);
  if (typeof code === 'string' && typeof name === 'string') {
    const offsets = { line: options.lineOffset ?? 0, column: options.columnOffset ?? 0 };
    given[0] = probed(name, code, { isWrapped, offsets });
  }
  if (given[0] === code && isCalledByUser()) omit(Omission.GENERATED);
  return given[0] !== code;
}

/** @type {(name: string, onProbed: (made: object, options: any) => void) => void} */
function watchClass(name, onProbed) {
  /** @type {(Class: any, given: any[], newTarget: any) => object} */
  function construct(Class, given, newTarget) {
    const hasProbes = addProbes(given, given[1], name === 'Script');
    const made = Reflect.construct(Class, given, newTarget);
    if (hasProbes) onProbed(made, given[1]);
    return made;
  }
  if (vm[name]) vm[name] = new Proxy(vm[name], { construct });
}

function start() {
  /** @type {(holder: object, name: string, before: (given: any[], self: any) => unknown) => void} */
  const watch = (holder, name, before) => wrap(holder, name, { before, runsTheProgram: true });
  watch(
    vm,
    'compileFunction',
    (given) => addProbes(given, given[2], false) && equip(given[2].parsingContext),
  );
  watch(vm, 'runInThisContext', (given) => addProbes(given, given[1], true) && equip());
  watch(vm, 'runInContext', (given) => addProbes(given, given[2], true) && equip(given[1]));
  watch(vm, 'runInNewContext', (given) => addProbes(given, undefined, true));
  watch(
    Script.prototype,
    'runInContext',
    (given, self) => probedScripts.has(self) && equip(given[0]),
  );
  watchClass('Script', (script) => probedScripts.set(script, true));
  watchClass('SourceTextModule', (_, options) => equip(options.context));
}

module.exports = { start };

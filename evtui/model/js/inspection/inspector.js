// Answers a question about values as the run passes the steps that it names. In this run each
// probe also leaves a closure that can evaluate code where the probe stands.

const { ask } = require('../channel.js');
const { callable } = require('../commands.js');
const {
  Map,
  Reflect,
  array,
  global,
  globalEval,
  isObject,
  list,
  string,
} = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');
const { Mark, StepKind } = require('../../../runtime/js/settings.js');
const { NONE, sightAt } = require('../../../runtime/js/stack.js');
const { observer } = require('../../../runtime/js/steps.js');
const stopwatch = require('../stopwatch.js');
const { addMark, nextStep } = require('../../../runtime/js/tables.js');
const { membersOf, preview } = require('../../../runtime/js/preview.js');

/** @typedef {import('../../../runtime/js/stack.js').Sight} Sight */

const MOST_MEMBERS = 200;
const ENTRANCES = ['enter', 'generator', 'async', 'asyncGenerator'];
const TRAPPED = {};
/** @type {Sight} */
let topLevel = { viewpoint: NONE, evaluate: (code) => globalEval(code) };
/** @type {Map<number, [string, string[]][]>} */
const knownScopes = new Map([[NONE, []]]);

/** @type {(viewpoint: number, evaluate: Sight['evaluate']) => void} */
probes.sees = (viewpoint, evaluate) => void (sightAt[probes.depth] = { viewpoint, evaluate });
/** @type {(viewpoint: number, evaluate: Sight['evaluate']) => void} */
probes.seesTop = (viewpoint, evaluate) => void (topLevel = { viewpoint, evaluate });

/**
 * @type {(sight: Sight, code: string, isGuarded: boolean) => { value: any, hasThrown: boolean }}
 */
function evaluate(sight, code, isGuarded) {
  const entrances = array.map(ENTRANCES, (/** @type {string} */ name) => probes[name]);
  const trap = () => {
    throw TRAPPED;
  };
  for (let i = 0; isGuarded && i < ENTRANCES.length; i++) probes[ENTRANCES[i]] = trap;
  probes.lendEval();
  try {
    return { value: sight.evaluate(`(${code}\n)`), hasThrown: false };
  } catch (error) {
    return { value: error, hasThrown: true };
  } finally {
    probes.reclaimEval();
    for (let i = 0; i < ENTRANCES.length; i++) probes[ENTRANCES[i]] = entrances[i];
  }
}

/** The rows of `questions.py`. */
class Tree {
  rows = list();

  /** @param {string[]} opened */
  constructor(opened) {
    this.opened = opened;
  }

  /** @type {(path: string, depth: number, name: string, value: unknown) => void} */
  add(path, depth, name, value) {
    const canOpen = isObject(value) && membersOf(value, 0).length > 0;
    this.rows.push([path, depth, name, preview(value), canOpen ? 'object' : 'plain']);
    if (!canOpen || !array.includes(this.opened, path)) return;
    membersOf(value, MOST_MEMBERS).forEach((member) =>
      this.addMember(`${path}\0`, depth + 1, member),
    );
  }

  /**
   * @type {(prefix: string, depth: number, member: import('../../../runtime/js/preview.js').Member)
   *   => void}
   */
  addMember(prefix, depth, { name, value, text }) {
    if (text) this.rows.push([prefix + name, depth, name, text, 'plain']);
    else this.add(prefix + name, depth, name, value);
  }

  /** @type {(sight: Sight, builtIns: PropertyKey[]) => void} */
  addScopes(sight, builtIns) {
    if (!knownScopes.has(sight.viewpoint))
      knownScopes.set(sight.viewpoint, ask('scopes', sight.viewpoint));
    const listed = list();
    array.forEach(knownScopes.get(sight.viewpoint), (/** @type {[string, string[]]} */ scope) => {
      this.rows.push(['', 0, scope[0], '', 'scope']);
      array.forEach(scope[1], (/** @type {string} */ name) => {
        const { value, hasThrown } = evaluate(sight, name, true);
        listed.push(name);
        if (!hasThrown) this.add(name, 0, name, value);
        else if (!string.endsWith(`${value.message}`, 'not defined'))
          this.rows.push([name, 0, name, 'not initialized yet', 'failure']);
      });
    });
    const added = array.filter(
      Reflect.ownKeys(global),
      (/** @type {string} */ key, /** @type {number} */ index) =>
        typeof key === 'string' &&
        builtIns[index] !== key &&
        !listed.includes(key) &&
        !array.includes(builtIns, key),
    );
    if (added.length > 0) this.rows.push(['', 0, 'Global', '', 'scope']);
    array.forEach(added, (/** @type {string} */ name) => {
      const found = Reflect.getOwnPropertyDescriptor(global, name);
      this.addMember('', 0, { name, value: found?.value, text: found?.get && '[Getter]' });
    });
  }

  /** @type {(sight: Sight, code: string, mayRun: boolean, isGuarded: boolean) => boolean} */
  addWatch(sight, code, mayRun, isGuarded) {
    const { value, hasThrown } = mayRun
      ? evaluate(sight, code, isGuarded)
      : { value: TRAPPED, hasThrown: true };
    if (value === TRAPPED) return false;
    if (hasThrown) this.rows.push([`=${code}`, 0, code, preview(value), 'failure']);
    else this.add(`=${code}`, 0, code, value);
    return true;
  }
}

/** @type {(question: any, builtIns: PropertyKey[]) => unknown[]} */
function valuesNow(question, builtIns) {
  const sight = probes.depth === 0 ? topLevel : sightAt[probes.depth - question.frame];
  if (!sight)
    return [['', 0, 'This frame has no values here, since its steps were folded', '', 'scope']];
  const tree = new Tree(question.opened);
  tree.addScopes(sight, builtIns);
  // What may change things goes last, so that it changes none of the other answers.
  const deferred = array.filter(
    question.watches,
    (/** @type {[string, boolean]} */ watch) => !tree.addWatch(sight, watch[0], watch[1], true),
  );
  array.forEach(deferred, (/** @type {[string]} */ watch) => {
    if (!tree.addWatch(sight, watch[0], question.allows_effects, false))
      tree.rows.push([`=${watch[0]}`, 0, watch[0], '…', 'deferred']);
  });
  return tree.rows;
}

/** @param {any} question */
callable.look = (question) => {
  stopwatch.use(question.measurements);
  const builtIns = Reflect.ownKeys(global);
  /** @type {Map<number, string>} */
  const conditions = new Map(question.conditions);
  /** @type {(kind: number, site: number) => void} */
  const beforeStep = (kind, site) => {
    const step = nextStep();
    const sight = sightAt[probes.depth];
    const code = kind === StepKind.HAPPENING ? undefined : conditions.get(site);
    observer.beforeStep = null;
    if (code !== undefined && sight && probes.depth > 0) {
      const { value, hasThrown } = evaluate(sight, code, true);
      if (value || hasThrown)
        addMark(step, hasThrown ? Mark.CONDITION_THREW : Mark.CONDITION_HELD, site, NONE);
    }
    if (step >= question.first && step <= question.last)
      ask('answer', step, site, valuesNow(question, builtIns));
    if (step >= question.last && conditions.size === 0) ask('finishLooking');
    // A frame can move on unseen while steps are folded.
    if (kind === StepKind.FOLDED_WORK || kind === StepKind.FOLDED_WAIT)
      array.fill(sightAt, null, 0, probes.depth + 1);
    observer.beforeStep = beforeStep;
  };
  observer.beforeStep = beforeStep;
};

// Elements that load something: images, style sheets, and scripts that the program adds.

const { ask } = require('../../../js/channel.js');
const { indirectEval } = require('../../../js/dynamic-code.js');
const { Job } = require('../../../../runtime/js/jobs.js');
const { JobKind } = require('../../../../runtime/js/settings.js');
const { origin } = require('../../../../runtime/js/stack.js');
const { refuse } = require('../../../js/unmodelled.js');
const { page } = require('../page.js');
const { partsOf } = require('../location.js');
const { shortUrl } = require('../network.js');
const { reportError } = require('../reporting.js');
const { numbered } = require('./parsing.js');
const { watchers, words } = require('./tree.js');

/** @typedef {InstanceType<typeof import('./tree.js').Item>} Item */

/**
 * @type {(service: string, verb: string, item: Item, address: string, ...flags: boolean[]) => void}
 */
function load(service, verb, item, address, ...flags) {
  const url = partsOf(address)?.href ?? address;
  numbered.set(item.id, item);
  ask(
    service,
    new Job(JobKind.LOADING, `${verb} ${shortUrl(url).slice(0, 80)}`, origin(), () => {}).id,
    item.id,
    url,
    ...flags,
  );
}

/** @param {Item} item */
function runInline(item) {
  const code = item.text;
  if (ask('declaresGlobals', code))
    refuse('a top-level let, const or class in a script that the program adds');
  const outer = page.currentScript;
  numbered.set((page.currentScript = item.id), item);
  try {
    indirectEval(code);
  } catch (error) {
    reportError(error);
  }
  page.currentScript = outer;
}

/** @param {Item} item */
function startScript(item) {
  if (item.tag !== 'script' || item.own.isStarted || !item.isConnected) return;
  const [source, type] = [item.get('src'), item.get('type')?.trim().toLowerCase() ?? ''];
  if (
    (!source && !item.text) ||
    !/^(?:module|(?:text|application)\/(?:java|ecma)script|)$/.test(type)
  )
    return;
  item.own.isStarted = true;
  if (source) load('addScript', 'run', item, source, type === 'module', item.own.isAsync === false);
  else if (type === 'module') refuse('an inline module that the program adds');
  else runInline(item);
}

watchers.attribute.push((item, name) => {
  if (name === 'src' && item.tag === 'img' && item.get(name))
    load('addResource', 'load', item, item.get(name), false);
  if (name === 'src') startScript(item);
});
watchers.children.push(startScript);
watchers.connected.push(startScript, (item) => {
  if (
    item.tag === 'link' &&
    item.get('href') &&
    words(item.get('rel')?.toLowerCase()).some((word) => word === 'stylesheet')
  ) {
    load('addResource', 'load', item, item.get('href'), true);
  }
});

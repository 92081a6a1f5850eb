// One run of a hunt. It runs as a preload, and adds no probes.

const { regexp } = require('../../../runtime/js/intrinsics.js');
const { Omission, late } = require('../../../runtime/js/settings.js');
const { load, process } = require('../../node/js/node.js');
const { wrap } = require('../../js/wrap.js');
const { log } = require('./log.js');
const { USERS_FILE } = require('./origins.js');

/** Only V8 has the text of every script, whichever tool has compiled it. */
function logScripts() {
  const session = new (load('inspector').Session)();
  session.connect();
  session.on('Debugger.scriptParsed', (/** @type {any} */ { params }) => {
    const { url, scriptId, startLine } = params;
    if (!regexp.exec(USERS_FILE, url)) return;
    /** @type {(error: unknown, found?: { scriptSource: string }) => void} */
    const take = (_, found) => found && log('script', url, found.scriptSource, startLine);
    session.post('Debugger.getScriptSource', { scriptId }, take);
  });
  session.post('Debugger.enable');
  session.post('Debugger.setSkipAllPauses', { skip: true });
}

require('../../node/js/descendants.js').start({
  omit: (reason) => reason === Omission.CHILD_PROCESS && log('unseen child'),
  beforeSend() {},
});
wrap(load('child_process').ChildProcess.prototype, 'spawn', {
  after: (child, given) => given[0].detached && child.pid && log('detached', child.pid),
});
if (!late.logsScripts) require('./watching.js').start();
// The parent of `node --test` has no inspector, and runs no test.
else if (!process.execArgv.includes('--test')) logScripts();

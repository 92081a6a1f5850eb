// One run of a hunt. It runs as a preload, and adds no probes.

const { regexp } = require('../../../runtime/js/intrinsics.js');
const { Omission, late } = require('../../../runtime/js/settings.js');
const { load, process } = require('../../node/js/node.js');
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
  // Code that is made from text gets no probes, but its I/O can be delayed as any other's is.
  omit: (reason) => reason !== Omission.GENERATED && log('unfollowed', reason),
  beforeSend() {},
});
if (!late.logsScripts) require('./watching.js').start();
// The parent of `node --test` has no inspector, and runs no test.
else if (!process.execArgv.includes('--test')) logScripts();

// One run of a hunt. It runs as a preload, and adds no probes.

const { string } = require('../../../runtime/js/intrinsics.js');
const { Omission, late } = require('../../../runtime/js/settings.js');
const { load, process } = require('../../node/js/node.js');
const { wrap } = require('../../node/js/wrap.js');
const { log } = require('./log.js');

/** Only V8 knows the source map of every script, whichever tool has compiled it. */
function logSourceMaps() {
  const session = new (load('inspector').Session)();
  session.connect();
  session.on('Debugger.scriptParsed', (/** @type {any} */ { params }) => {
    if (params.sourceMapURL && !string.includes(params.url, '/node_modules/'))
      log('map', params.url, params.sourceMapURL, params.startLine);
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
if (!late.logsMaps) require('./watching.js').start();
// The parent of `node --test` has no inspector, and runs no test.
else if (!process.execArgv.includes('--test')) logSourceMaps();

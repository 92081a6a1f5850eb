// Node's `navigator`: the plain values that feature tests read.

const { host } = require('../../../../runtime/js/settings.js');
const { unmodelled } = require('../../../js/unmodelled.js');
const { navigatorWith } = require('../../../js/web/navigator.js');
const { perform } = require('../io.js');
const { platform } = require('../platform.js');

const { arch, cores } = perform('machine')[1];
const NAMES = {
  linux: `Linux ${arch === 'x64' ? 'x86_64' : arch}`,
  darwin: 'MacIntel',
  win32: 'Win32',
};
const navigator = navigatorWith(
  {
    hardwareConcurrency: cores,
    languages: Object.freeze(['en-US']),
    platform: NAMES[platform()],
    userAgent: `Node.js/${parseInt(host.version, 10)}`,
  },
  ['language', 'languages'],
);
unmodelled(Object.getPrototypeOf(navigator), 'navigator.', 'locks');

module.exports = navigator;

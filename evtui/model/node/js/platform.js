// The system that evtui runs on. It decides paths and names; the loop is Linux's everywhere.

const { ask } = require('../../js/channel.js');

/** @type {'linux' | 'darwin' | 'win32' | undefined} */
let name;

/** @type {() => 'linux' | 'darwin' | 'win32'} */
const platform = () => (name ??= ask('platform'));

const isWindows = () => platform() === 'win32';

module.exports = { isWindows, platform };

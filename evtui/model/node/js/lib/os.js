// The os module.

const { perform } = require('../io.js');
const { isWindows, platform } = require('../platform.js');
const { edge } = require('./members.js');

const TYPES = { linux: 'Linux', darwin: 'Darwin', win32: 'Windows_NT' };
const machine = perform('machine')[1];

module.exports = edge(
  {
    EOL: isWindows() ? '\r\n' : '\n',
    arch: () => machine.arch,
    availableParallelism: () => machine.cores,
    endianness: () => 'LE',
    homedir: () => machine.homedir,
    platform: () => platform(),
    tmpdir: () => machine.tmpdir,
    type: () => TYPES[platform()],
  },
  'os',
);

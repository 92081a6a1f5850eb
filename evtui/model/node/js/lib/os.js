// The os module.

const { perform } = require('../io.js');
const { edge } = require('./members.js');

const machine = perform('machine')[1];

module.exports = edge(
  {
    EOL: '\n',
    arch: () => machine.arch,
    availableParallelism: () => machine.cores,
    endianness: () => 'LE',
    homedir: () => machine.homedir,
    platform: () => 'linux',
    tmpdir: () => machine.tmpdir,
    type: () => 'Linux',
  },
  'os',
);

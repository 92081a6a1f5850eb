const { turn } = require('./lib/tools.cjs');
const fs = require('fs/promises'), os = require('os');
(async () => {
  const dir = await fs.mkdtemp(os.tmpdir() + '/trips-'), file = dir + '/a';
  for (const [name, ...given] of [['writeFile', file, 'x'], ['writeFile', file, ''], ['readFile', file], ['appendFile', file, 'y'], ['readFile', file], ['writeFile', file, 'z'.repeat(2e6)], ['readFile', file], ['stat', file], ['truncate', file, 1], ['readdir', dir], ['mkdir', dir + '/b'], ['rmdir', dir + '/b'], ['rm', dir, { recursive: true }]]) {
    const before = turn();
    await fs[name](...given);
    console.log(name, turn() - before);
  }
})();

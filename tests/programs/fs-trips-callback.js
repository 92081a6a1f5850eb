const { turn } = require('./lib/tools.cjs');
const fs = require('fs'), os = require('os'), path = require('path');
const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'trips-')), file = path.join(dir, 'a');
const calls = [['writeFile', file, 'x'], ['appendFile', file, 'y'], ['readFile', file], ['stat', file], ['access', file], ['copyFile', file, file + '2'], ['readdir', dir], ['truncate', file, 0], ['readFile', file], ['writeFile', file, 'z'.repeat(2e6)], ['readFile', file], ['readFile', dir], ['mkdir', dir + '/b/c/d', { recursive: true }], ['rename', file, file + '3'], ['unlink', file + '3'], ['rm', file + '2']];
(function next() {
  if (calls.length === 0) return fs.rmSync(dir, { recursive: true });
  const [name, ...given] = calls.shift(), before = turn();
  fs[name](...given, (error) => { console.log(name, turn() - before, error && error.code); next(); });
})();

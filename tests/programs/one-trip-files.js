const fs = require('fs');
const path = require('path');

const folder = fs.mkdtempSync(path.join(require('os').tmpdir(), 'trips-'));
const inFolder = (name) => path.join(folder, name);
const iteration = () => performance.nodeTiming.uvMetricsInfo.loopCount;

async function trips(what, work) {
  const before = iteration();
  const result = await work().then((data) => data?.length, (error) => `${error.code} ${error.syscall}`);
  console.log(what, result, iteration() - before);
}

(async () => {
  const { appendFile, readFile, writeFile } = fs.promises;
  await trips('write nothing', () => writeFile(inFolder('empty'), ''));
  await trips('read nothing', () => readFile(inFolder('empty')));
  await trips('write large', () => writeFile(inFolder('large'), 'x'.repeat(600_000)));
  await trips('read large', () => readFile(inFolder('large')));
  await trips('append', () => appendFile(inFolder('small'), 'abc'));
  await trips('read', () => readFile(inFolder('small'), 'utf8'));
  await trips('exclusive', () => writeFile(inFolder('small'), 'x', { flag: 'wx' }));
  await trips('folder', () => readFile(folder));
  await trips('missing', () => writeFile(inFolder('no/such'), 'x'));
  fs.rmSync(folder, { recursive: true });
})();

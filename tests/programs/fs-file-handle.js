const { turn } = require('./lib/tools.cjs');
const fs = require('fs/promises'), file = require('os').tmpdir() + '/handle-' + process.pid;
(async () => {
  const handle = await fs.open(file, 'w+'), before = turn();
  console.log(await handle.write('héllo'));
  console.log(await handle.read(Buffer.alloc(3), 0, 3, 0));
  await handle.truncate(2);
  console.log((await handle.stat()).size, turn() - before);
  await handle.close();
  console.log(handle.fd, await handle.stat().catch((e) => [e.code, e.message]));
  { await using again = await fs.open(file); console.log(await again.readFile('latin1')); }
  await fs.unlink(file);
})();

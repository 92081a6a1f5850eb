const { say } = require('./lib/tools.cjs');
(async () => {
  for await (const piece of require('fs').createReadStream(__filename, { end: 11, highWaterMark: 4 })) say(`${piece}`);
  say('done');
})();

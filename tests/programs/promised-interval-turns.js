const { count, tell } = require('./lib/tools.cjs');
const { setInterval: beats, setTimeout: sleep } = require('timers/promises'), controller = new AbortController();
(async () => {
  let n = 0;
  try {
    for await (const word of beats(20, 'beat', { signal: controller.signal })) { console.log(word, ++n); if (n === 2) controller.abort(); }
  } catch (e) { console.log(e.name); }
  await sleep(1);
  count();
  for await (const word of beats(1)) { count(); break; }
  tell('left');
})();

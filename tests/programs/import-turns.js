const { count, tell } = require('./lib/tools.cjs');
const load = (name) => { count(); return import(name).then(() => tell(name), (e) => tell(e.code)); };
(async () => {
  for (const name of ['./lib/counter.mjs', './lib/counter.mjs', './lib/reexports.mjs', './lib/units.cjs', 'node:os', './lib/absent.mjs', './lib/throws.mjs']) {
    await new Promise(setImmediate);
    await load(name);
  }
})();

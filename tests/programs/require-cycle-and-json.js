console.log(require('./lib/hen'), require('./lib/menu.json'), require('./lib/hen.js') === require('./lib/hen'));
try { require('./lib/absent'); } catch (e) { console.log(e.code); }
console.log(require('./lib/counter.mjs').default);
try { require('./lib/slow-settings.mjs'); } catch (e) { console.log(e.code); }

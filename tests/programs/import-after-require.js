const { count, tell } = require('./lib/tools.cjs');
require('./lib/counter.mjs');
try { require('./lib/slow-settings.mjs'); } catch (error) { console.log(error.code); }
count();
import('./lib/counter.mjs').then(() => tell('counter'));
import('./lib/slow-settings.mjs').then(() => tell('settings'));

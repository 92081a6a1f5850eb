const { count, tell } = require('./lib/tools.cjs');
const timers = require('timers/promises'), controller = new AbortController(), { signal } = controller;
timers.setTimeout(1000, 0, { signal }).catch((e) => tell(e.message));
timers.setImmediate(0, { signal }).catch((e) => tell(e.cause.name));
count();
controller.abort();
timers.setTimeout(1, 0, { signal }).catch((e) => tell(`already ${e.code}`));
console.log(signal.reason.code, AbortSignal.abort('x').reason);

const { say } = require('./lib/tools.cjs');
const { port1, port2 } = new (require('worker_threads').MessageChannel)();
port1.postMessage('a'); port1.postMessage(new Map([[1, new Date(0)]]));
setImmediate(() => { say('listen'); port2.once('message', (m) => { say(m); setImmediate(() => port2.once('message', console.log)); }); });
try { port1.postMessage(() => {}); } catch (e) { console.log(e.name, e.message); }

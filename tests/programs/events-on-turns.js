const { count, tell } = require('./lib/tools.cjs');
const { EventEmitter, on } = require('events'), bus = new EventEmitter();
(async () => { for await (const [n] of on(bus, 'x')) { tell(n); if (n === 3) break; } tell(`left ${bus.listenerCount('x')}`); })();
setImmediate(() => { count(); [1, 2, 3, 4].forEach((n) => bus.emit('x', n)); });

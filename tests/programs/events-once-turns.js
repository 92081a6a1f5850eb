const { count, tell } = require('./lib/tools.cjs');
const { EventEmitter, once } = require('events'), bus = new EventEmitter(), controller = new AbortController();
once(bus, 'x').then((v) => tell(v));
once(bus, 'y', { signal: controller.signal }).catch((e) => tell(e.name));
once(controller.signal, 'abort').then(([e]) => tell(e.type));
setImmediate(() => { count(); bus.emit('x', 1); controller.abort(); });

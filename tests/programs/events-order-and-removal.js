const EventEmitter = require('events'), bus = new EventEmitter();
const b = () => console.log('b');
bus.on('newListener', (name) => console.log('new', name)).on('removeListener', (name) => console.log('removed', name));
bus.on('x', function () { console.log('a', this === bus); bus.off('x', b); }).on('x', b).prependOnceListener('x', () => console.log('first'));
console.log(bus.listenerCount('x'), bus.emit('x'), bus.emit('x'), bus.emit('y'), bus.eventNames());
bus.removeAllListeners();
try { bus.emit('error', 'text'); } catch (e) { console.log(e.code, e.message); }

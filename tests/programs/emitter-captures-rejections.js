// A listener's rejection becomes an error on a tick. The listeners can be seen in `_events`.
const EventEmitter = require('events');
const { Writable } = require('stream');
const emitter = new EventEmitter({ captureRejections: true });
emitter.on('work', async function work() { throw new Error('failed'); });
emitter.on('error', function report(error) { console.log('error', error.message); });
console.log(emitter);
emitter.emit('work');
Promise.resolve().then(() => process.nextTick(() => console.log('a later tick')));
process.nextTick(() => console.log('an earlier tick'));

EventEmitter.captureRejections = true;
const sink = new Writable().on('work', async () => { throw new Error('destroys it'); });
sink.on('error', (error) => console.log(error.message, sink.destroyed)).emit('work');
console.log(sink.eventNames());
for (const limit of [-1, '1']) {
  try { emitter.setMaxListeners(limit); } catch (error) { console.log(error.message); }
}
process.on('warning', ({ type, count }) => console.log('warning', type, count));
emitter.setMaxListeners(1).on('work', () => {}).on('work', () => {}).on('error', () => {});

// What older libraries do with streams: pipe a bare Stream, set its flags, and read its state.
const { PassThrough, Readable, Stream, Writable } = require('stream');
const sink = (name) => new Writable({
  write(chunk, encoding, done) { console.log(name, `${chunk}`, encoding); done(); },
}).on('finish', () => console.log(name, 'finished'));

const old = new Stream();
old.pipe(sink('old'));
old.emit('data', 'one');
old.emit('end');
console.log(old.eventNames());

const twice = new PassThrough();
const target = sink('twice');
twice.pipe(target);
twice.pipe(target);
twice.unpipe(target);
twice.end(new Uint16Array([0x6968]));
const { pipes, flowing, ended } = twice._readableState;
console.log(pipes.length, flowing, ended, twice._writableState.ending, target.eventNames());

const hex = new Readable({ defaultEncoding: 'hex', readableHighWaterMark: 1, read() {} });
hex.push('6869');
hex.readable = false;
console.log(`${hex.read()}`, hex.readable, hex.readableHighWaterMark);
sink('backwards').on('error', (error) => console.log(error.code)).pipe(target);
try { target.write('a', 'klingon'); } catch (error) { console.log(error.message); }
new Writable({ final(done) { done(); done(); } }).on('error', (error) => console.log(error.code)).end();

class Mine extends Readable { constructor() { super(); this.map = 'mine'; } }
console.log(Object.hasOwn(new Mine(), 'map'));

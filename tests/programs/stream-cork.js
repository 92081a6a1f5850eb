const { watch } = require('./lib/tools.cjs');
const { Writable } = require('stream');
function Sink() { Writable.call(this, { decodeStrings: false }); }
require('util').inherits(Sink, Writable);
Sink.prototype._writev = (pieces, done) => { console.log(pieces.map((piece) => piece.chunk)); setImmediate(done); };
const sink = watch('sink', new Sink(), 'prefinish finish close');
sink.cork(); sink.write('a'); sink.write('b', () => console.log('b done'));
console.log(sink.writableLength, sink.writableCorked);
process.nextTick(() => { sink.uncork(); sink.end('c'); });

const { watch } = require('./lib/tools.cjs');
const { Writable } = require('stream');
const sink = watch('sink', new Writable({ write(piece, _, done) { done(`${piece}` === 'bad' ? new Error('no') : null); } }), 'finish error close');
for (const word of ['ok', 'bad', 'lost']) sink.write(word, (e) => console.log(word, e && e.message));
const ended = watch('ended', new Writable({ write: (p, _, done) => done() }), 'finish error close').end();
ended.write('x', (e) => console.log(e.code));
(function tick(n) { console.log('tick', n); if (n < 4) process.nextTick(tick, n + 1); })(0);

const { watch } = require('./lib/tools.cjs');
const { Transform, PassThrough, finished } = require('stream');
const upper = new Transform({ transform(piece, _, done) { done(null, `${piece}`.toUpperCase()); }, flush(done) { done(null, '!'); } });
const last = watch('last', watch('upper', upper, 'finish end close').pipe(new PassThrough()), 'data finish end close');
finished(last, (e) => console.log('finished', e));
upper.write('a'); upper.end('b');
(function tick(n) { console.log('tick', n); if (n < 9) process.nextTick(tick, n + 1); })(0);

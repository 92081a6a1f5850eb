const { watch } = require('./lib/tools.cjs');
const { Readable } = require('stream');
let n = 0;
const source = new Readable({ highWaterMark: 2, objectMode: true, read() { console.log('read'); this.push(n < 5 ? n++ : null); } });
watch('source', source, 'data pause resume end close').once('data', () => { source.pause(); setImmediate(() => source.resume()); });

const { watch } = require('./lib/tools.cjs');
const { Readable } = require('stream');
const source = new Readable({ read() {} });
source.on('readable', () => { for (let piece; (piece = source.read(3)) !== null; ) console.log(`${piece}`); console.log('dry'); });
watch('source', source, 'end close');
source.push('abcd');
setImmediate(() => { source.push('ef'); source.unshift('X'); source.push(null); process.nextTick(() => console.log('tick')); });

const { watch } = require('./lib/tools.cjs');
const stream = require('fs').createReadStream(__filename, { start: 0, end: 9, highWaterMark: 4, encoding: 'utf8' });
watch('file', stream, 'open ready data end close');

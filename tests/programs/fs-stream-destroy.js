const { say, watch } = require('./lib/tools.cjs');
const stream = watch('file', require('fs').createReadStream(__filename, { highWaterMark: 5 }), 'ready end close');
stream.once('data', () => { say('first'); stream.destroy(); });

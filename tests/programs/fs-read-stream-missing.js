const { watch } = require('./lib/tools.cjs');
watch('file', require('fs').createReadStream('absent'), 'open error close');

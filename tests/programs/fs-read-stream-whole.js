const { watch } = require('./lib/tools.cjs');
watch('file', require('fs').createReadStream(__filename).resume(), 'ready end close');

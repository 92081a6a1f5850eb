const { say } = require('./lib/tools.cjs');
const fs = require('fs'), controller = new AbortController();
fs.readFile(__filename, { signal: controller.signal }, (e) => say(e.name));
controller.abort();
fs.readFile(__filename, { signal: controller.signal }, (e) => say(`already ${e.code}`));
say('sync');

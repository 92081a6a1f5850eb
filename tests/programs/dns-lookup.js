const { say } = require('./lib/tools.cjs');
const dns = require('dns');
dns.lookup('127.0.0.1', (...all) => say(JSON.stringify(all)));
dns.lookup('localhost', 4, (...all) => { say(JSON.stringify(all)); dns.promises.lookup('localhost', { family: 4, all: true }).then(console.log); });
Promise.resolve().then(() => say('promise'));

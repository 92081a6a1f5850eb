const { say } = require('./lib/tools.cjs');
const server = require('net').createServer().listen(0, () => say(`listening ${server.listening}`)).unref();
process.on('exit', () => console.log('exit'));

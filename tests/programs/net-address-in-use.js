const { say } = require('./lib/tools.cjs');
const net = require('net');
const first = net.createServer().listen(0, '127.0.0.1', () => {
  net.createServer().listen(first.address().port, '127.0.0.1').on('error', (e) => {
    say(e.message.replace(/\d+$/, 'PORT'));
    first.close().close((e) => say(e.code));
  });
});

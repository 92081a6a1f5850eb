const { say } = require('./lib/tools.cjs');
const net = require('net');
const server = net.createServer((socket) => { socket.end(); server.close(); }).listen(0, () => {
  const client = net.connect({ port: server.address().port, family: 4 }, () => { say(client.remoteAddress); client.resume(); });
  client.on('lookup', (...all) => say(JSON.stringify(all)));
});

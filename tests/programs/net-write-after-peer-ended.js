const { say, watch } = require('./lib/tools.cjs');
const net = require('net');
const server = net.createServer((socket) => { socket.end(); server.close(); });
server.listen(0, () => {
  const client = watch('client', net.connect(server.address().port, '127.0.0.1'));
  client.on('end', () => process.nextTick(() => process.nextTick(() => client.write('x', (e) => say(`callback ${e && e.code}`)))));
});

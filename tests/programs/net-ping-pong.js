const { say } = require('./lib/tools.cjs');
const net = require('net');
const server = net.createServer((socket) => socket.on('data', (n) => { say(`server ${n}`); socket.write(`${+n + 1}`); }));
server.listen(0, () => {
  const client = net.connect({ port: server.address().port, host: '127.0.0.1' }).setEncoding('utf8');
  client.on('data', (n) => { say(`client ${n}`); if (n < 5) client.write(n); else { client.destroy(); server.close(() => say('closed')); } });
  client.write('0');
});

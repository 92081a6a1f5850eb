const { say, watch } = require('./lib/tools.cjs');
const net = require('net');
const server = net.createServer((socket) => watch('accepted', socket).on('close', () => server.close(() => say('server closed'))));
server.listen(0, () => {
  const client = watch('client', net.connect(server.address().port, '127.0.0.1', () => {
    client.write('x', () => say('written'));
    client.end();
    setImmediate(() => say('immediate'));
  }));
});

const { watch } = require('./lib/tools.cjs');
const net = require('net');
const server = watch('server', net.createServer((socket) => {
  watch('accepted', socket).pipe(socket).on('close', () => server.close());
}), 'listening connection close');
server.listen(0, '127.0.0.1', () => watch('client', net.connect(server.address().port, '127.0.0.1')).end('ping'));

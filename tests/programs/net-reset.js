const { watch } = require('./lib/tools.cjs');
const net = require('net');
const server = net.createServer((socket) => { socket.once('data', () => socket.resetAndDestroy()); server.close(); });
server.listen(0, () => watch('client', net.connect(server.address().port, '127.0.0.1')).write('x'));

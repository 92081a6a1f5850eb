const { say, watch } = require('./lib/tools.cjs');
const net = require('net');
const server = net.createServer({ allowHalfOpen: true }, (socket) => {
  watch('accepted', socket).on('end', () => setImmediate(() => { say(socket.readyState); socket.end('late'); server.close(); }));
});
server.listen(0, () => watch('client', net.connect(server.address().port, '127.0.0.1')).end());

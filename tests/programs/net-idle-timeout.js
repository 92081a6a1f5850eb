const net = require('net');
const server = net.createServer((socket) => socket.setTimeout(30, () => { console.log('idle'); socket.end(); server.close(); }).resume());
server.listen(0, () => net.connect(server.address().port, '127.0.0.1').on('close', () => console.log('client closed')).resume());

const { say, watch } = require('./lib/tools.cjs');
const net = require('net');
let left = 3;
const server = net.createServer((socket) => { say('connection'); socket.end(`${left}`); if (--left === 0) server.close(() => say('closed')); });
server.listen(0, () => { for (const name of 'abc') watch(name, net.connect(server.address().port, '127.0.0.1')); });

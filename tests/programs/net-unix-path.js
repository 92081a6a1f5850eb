const { say, watch } = require('./lib/tools.cjs');
const net = require('net'), path = `${require('os').tmpdir()}/s-${process.pid}.sock`;
const server = net.createServer((socket) => { say('connection'); socket.end('hi'); server.close(() => say('closed')); });
server.listen(path, () => watch('client', net.connect(path)));

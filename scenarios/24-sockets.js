// A socket's life
// In which phase does each of the three
// events come? (Node only.)
const net = require('net');
const server = net.createServer((socket) => {
  socket.on('data', (text) => {
    console.log(`data: ${text}`);
  });
  server.close();
});
server.listen(0, function listening() {
  const { port } = server.address();
  net.connect(port, '127.0.0.1')
    .on('finish', () => console.log('finish'))
    .on('close', () => console.log('close'))
    .end('hello');
});

const net = require('net');
const server = net.createServer({ pauseOnConnect: true }, (socket) => {
  socket.on('data', (data) => console.log(`${data}`)).on('end', () => console.log('end'));
  setTimeout(() => { console.log('resume'); socket.resume(); server.close(); }, 40);
});
server.listen(0, () => { const client = net.connect(server.address().port, '127.0.0.1', () => { client.write('a'); client.end('b'); }); });

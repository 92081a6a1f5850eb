// Poll sleeps until a timer is due.
// The open server keeps the loop alive, but
// no connection comes. (Node only.)
const server = require('net').createServer();
server.listen(0, function listening() {
  console.log('listening');
});
setTimeout(function giveUp() {
  console.log('nobody came');
  server.close();
}, 100);

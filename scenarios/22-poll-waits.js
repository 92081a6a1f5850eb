// A server with no visitors
// Where does Node spend the 100 ms, and
// what lets it leave? (Node only.)
const server = require('net').createServer();
server.listen(0, function listening() {
  console.log('listening');
});
setTimeout(function giveUp() {
  console.log('nobody came');
  server.close();
}, 100);

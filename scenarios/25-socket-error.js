// A connection that fails
// Nothing listens at this path. In which
// phase does Node say so? (Node only.)
const net = require('net');
setImmediate(function immediate() {
  console.log('immediate');
});
net.connect('/no/such/socket')
  .on('close', function onClose() {
    console.log('close');
  })
  .on('error', function onError(error) {
    console.log('error', error.code);
  });
console.log('script end');

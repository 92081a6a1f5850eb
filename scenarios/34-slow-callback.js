// A slow I/O callback
// The timer asks for 100 ms. When does
// it get to run? (Node only.)
const start = Date.now();
setTimeout(function timer() {
  const waited = Date.now() - start;
  console.log('late:', waited >= 150);
}, 100);
require('fs').stat('.', function slow() {
  while (Date.now() - start < 150);
  console.log('slow callback done');
});

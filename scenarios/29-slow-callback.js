// A slow I/O callback delays a timer.
// The timer is due after 100 ms, but poll
// is busy until 150. (Node only.)
const start = Date.now();
setTimeout(function timer() {
  const waited = Date.now() - start;
  console.log('late:', waited >= 150);
}, 100);
require('fs').stat('.', function slow() {
  while (Date.now() - start < 150);
  console.log('slow callback done');
});

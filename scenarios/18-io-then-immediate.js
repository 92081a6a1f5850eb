// After I/O, an immediate beats a timeout.
// Check follows poll; timers come later.
// readFile takes four trips. (Node only.)
const fs = require('fs');
fs.readFile(__filename, function onRead() {
  setTimeout(function timeout() {
    console.log('timeout');
  }, 0);
  setImmediate(function immediate() {
    console.log('immediate');
  });
});

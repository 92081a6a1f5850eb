// The same pair, after I/O
// Now both are set in an I/O callback.
// Which prints first? (Node only.)
const fs = require('fs');
fs.readFile(__filename, function onRead() {
  setTimeout(function timeout() {
    console.log('timeout');
  }, 0);
  setImmediate(function immediate() {
    console.log('immediate');
  });
});

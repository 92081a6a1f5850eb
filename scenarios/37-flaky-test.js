// A test that sleeps
// It gives the read 3 ms. Does it pass?
// Afterwards, press x. (Node only.)
const fs = require('fs');
let text;
function load() {
  fs.readFile(__filename, (error, data) => {
    text = data;
  });
}
load();
setTimeout(function check() {
  console.log(text ? 'pass' : 'fail');
}, 3);

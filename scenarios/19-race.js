// Timeout or immediate
// Which prints first, and how sure are
// you? Afterwards, press x. (Node only.)
setTimeout(function timeout() {
  console.log('timeout');
}, 0);
setImmediate(function immediate() {
  console.log('immediate');
});

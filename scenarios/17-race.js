// Some orders are luck. (Node only.)
// Has 1 ms passed when the loop starts?
// Press x for the other order.
setTimeout(function timeout() {
  console.log('timeout');
}, 0);
setImmediate(function immediate() {
  console.log('immediate');
});

// Calls go on the stack. Try n and f.
// Nothing is ever queued, so Node exits
// without entering its loop.
function square(n) {
  return n * n;
}
function sumOfSquares(a, b) {
  return square(a) + square(b);
}
console.log(sumOfSquares(3, 4));

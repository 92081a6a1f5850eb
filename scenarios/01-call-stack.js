// The call stack
// How deep does the stack get, and is
// anything queued? Try s, n and f.
function square(n) {
  return n * n;
}
function sumOfSquares(a, b) {
  return square(a) + square(b);
}
console.log(sumOfSquares(3, 4));

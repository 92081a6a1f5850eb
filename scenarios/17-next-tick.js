// nextTick and promises
// Two queues, and one feeds the other.
// In which order? (Node only.)
Promise.resolve().then(function promiseA() {
  console.log('promise A');
  process.nextTick(function innerTick() {
    console.log('inner tick');
  });
});
Promise.resolve().then(function promiseB() {
  console.log('promise B');
});
process.nextTick(function outerTick() {
  console.log('outer tick');
});

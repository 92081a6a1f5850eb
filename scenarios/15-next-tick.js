// Ticks go first, except from a microtask.
// Node drains each queue in full before it
// looks at the other. (Node only.)
Promise.resolve().then(function promise1() {
  console.log('promise 1');
  process.nextTick(function tick2() {
    console.log('tick 2');
  });
});
Promise.resolve().then(function promise2() {
  console.log('promise 2');
});
process.nextTick(function tick1() {
  console.log('tick 1');
});

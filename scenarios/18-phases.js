// A tour of Node's phases
// A timer queues four callbacks. In which
// order do they run? Try p. (Node only.)
setTimeout(function timer() {
  console.log('timer');
  setTimeout(function timeout() {
    console.log('timeout');
  }, 50);
  setImmediate(function immediate() {
    console.log('immediate');
  });
  process.nextTick(function tick() {
    console.log('tick');
  });
  Promise.resolve().then(function promise() {
    console.log('promise');
  });
}, 10);

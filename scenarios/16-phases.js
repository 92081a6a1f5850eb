// A tour of Node's phases: press p.
// From a timer, check comes before the next
// timers phase. (Node only.)
setTimeout(function timer() {
  console.log('timer');
  setTimeout(function later() {
    console.log('later');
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

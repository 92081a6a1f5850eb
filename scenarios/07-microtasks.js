// Microtasks and timers
// A timer, a promise, and a microtask
// that it queues: in which order?
setTimeout(function timer() {
  console.log('timer');
}, 0);
Promise.resolve().then(function promise() {
  console.log('promise');
  queueMicrotask(function nested() {
    console.log('nested');
  });
});
console.log('script');

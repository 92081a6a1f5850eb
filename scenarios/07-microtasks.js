// Promise callbacks run before any timer.
// The microtask queue drains as soon as the
// stack is empty, new arrivals included.
setTimeout(function timer() {
  console.log('timer');
}, 0);
Promise.resolve().then(function first() {
  console.log('first');
  queueMicrotask(function late() {
    console.log('late, yet before the timer');
  });
});
console.log('script');

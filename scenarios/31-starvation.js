// Microtasks can starve the loop.
// The timer waits while each one queues
// another. Remove the if: it never runs.
setTimeout(function starved() {
  console.log('timer, at last');
}, 0);
let turns = 0;
queueMicrotask(function greedy() {
  console.log('microtask', ++turns);
  if (turns < 5) queueMicrotask(greedy);
});

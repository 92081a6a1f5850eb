// Microtasks can starve the loop.
// The timer cannot run while each microtask
// queues another. Remove the if, and it never does.
setTimeout(function starved() {
  console.log('timer, at last');
}, 0);
let turns = 0;
queueMicrotask(function greedy() {
  console.log('microtask', ++turns);
  if (turns < 5) queueMicrotask(greedy);
});

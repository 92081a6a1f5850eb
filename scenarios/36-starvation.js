// A microtask that repeats
// When does the timer get its turn? Then
// press e, and take out the if.
setTimeout(function timer() {
  console.log('timer');
}, 0);
let turns = 0;
queueMicrotask(function again() {
  console.log('microtask', ++turns);
  if (turns < 5) queueMicrotask(again);
});

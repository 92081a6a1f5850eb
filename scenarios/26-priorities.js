// Not all tasks are equal.
// Urgent ones go first, then ordinary ones
// by age. Idle callbacks take what is left.
requestIdleCallback(function idle() {
  console.log('idle');
});
scheduler.postTask(function chore() {
  console.log('background');
}, { priority: 'background' });
setTimeout(function timer() {
  console.log('timer');
}, 0);
scheduler.postTask(function urgent() {
  console.log('user-blocking');
}, { priority: 'user-blocking' });

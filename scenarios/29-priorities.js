// Task priorities
// Four callbacks are queued in four ways.
// In which order do they run?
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

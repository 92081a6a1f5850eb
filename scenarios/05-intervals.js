// An interval runs until it is cleared.
// It rejoins the timers after each run. The
// cleared timeout leaves without running.
const giveUp = setTimeout(function giveUp() {
  console.log('gave up');
}, 60 * 60 * 1000);
let count = 0;
const interval = setInterval(function beat() {
  console.log('beat', ++count);
  if (count === 3) {
    clearInterval(interval);
    clearTimeout(giveUp);
  }
}, 20);

// Intervals and clearing
// How many beats are there, and does the
// program wait for the hour to pass?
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

// Timers and the script
// In which order do the numbers print?
// u takes your guess, and s steps.
console.log(1);
setTimeout(function two() {
  console.log(2);
  setTimeout(function three() {
    console.log(3);
  }, 0);
}, 0);
setTimeout(function four() {
  console.log(4);
}, 0);
console.log(5);

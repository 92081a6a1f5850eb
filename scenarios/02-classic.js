// Timers wait for the script to end.
// Prints 1 5 2 4 3: the inner timer is set
// last, so it joins the queue behind 4.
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

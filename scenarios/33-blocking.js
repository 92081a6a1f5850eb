// A busy script
// The timer asks for 10 ms, and the script
// takes 200. Which prints first?
const start = Date.now();
setTimeout(function timer() {
  const waited = Date.now() - start;
  console.log('late:', waited >= 200);
}, 10);
while (Date.now() - start < 200) {
  // Busy.
}
console.log('done blocking');

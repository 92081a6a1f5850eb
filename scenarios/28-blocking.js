// Blocking code makes timers late.
// The timer is due after 10 ms, but nothing
// can run while the stack is busy.
const start = Date.now();
setTimeout(function late() {
  const waited = Date.now() - start;
  console.log('late:', waited >= 200);
}, 10);
while (Date.now() - start < 200) {
  // Busy.
}
console.log('done blocking');

// Pass the function, not its result.
// greet('now') runs before setTimeout does,
// so nothing waits. Press ! for the finding.
function greet(when) {
  console.log('hello', when);
}
setTimeout(() => greet('later'), 20);
try {
  setTimeout(greet('now'), 20);
} catch {
  // Node refuses it. A browser is silent.
}
console.log('script end');

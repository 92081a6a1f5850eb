// What setTimeout is given
// When does each greeting print?
// Afterwards, press ! for the findings.
function greet(when) {
  console.log('hello', when);
}
setTimeout(() => greet('Ann'), 20);
try {
  setTimeout(greet('Bob'), 20);
} catch {
  // Hosts differ here. X compares them.
}
console.log('script end');

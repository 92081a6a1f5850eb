// Timers in a loop
// What does each timer print, with var
// and with let? v shows the variables.
for (var i = 0; i < 2; i++) {
  setTimeout(function withVar() {
    console.log('var', i);
  }, 0);
}
for (let j = 0; j < 2; j++) {
  setTimeout(function withLet() {
    console.log('let', j);
  }, 0);
}

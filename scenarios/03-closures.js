// A callback sees variables as they are.
// Press v. All the var timers share one i,
// which is 2 by then. Each let has its own.
for (var i = 0; i < 2; i++) {
  setTimeout(function shared() {
    console.log('var', i);
  }, 0);
}
for (let j = 0; j < 2; j++) {
  setTimeout(function own() {
    console.log('let', j);
  }, 0);
}

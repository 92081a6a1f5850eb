// Old articles give another order.
// Try --host node10, which drains only
// after all the timers. (Node only.)
for (const name of ['a', 'b']) {
  setTimeout(function timer() {
    console.log('timer', name);
    Promise.resolve().then(function then() {
      console.log('then', name);
    });
  }, 10);
}

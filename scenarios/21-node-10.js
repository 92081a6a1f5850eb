// Node 10 and Node today
// Where does each then print? Press h,
// and try Node 10 as well. (Node only.)
for (const name of ['a', 'b']) {
  setTimeout(function timer() {
    console.log('timer', name);
    Promise.resolve().then(function then() {
      console.log('then', name);
    });
  }, 10);
}

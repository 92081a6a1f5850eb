// Returning a promise
// The numbers count turns of the queue.
// Where among them does "done" print?
Promise.resolve()
  .then(function returnsPromise() {
    return Promise.resolve('done');
  })
  .then(console.log);
Promise.resolve()
  .then(() => console.log(1))
  .then(() => console.log(2))
  .then(() => console.log(3))
  .then(() => console.log(4));

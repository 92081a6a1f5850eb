// Returning a promise costs two more turns.
// The hidden jobs, marked ◇, are why "done"
// comes after 3 and not after 1.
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

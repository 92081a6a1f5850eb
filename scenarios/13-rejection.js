// An unhandled rejection ends Node.
// The first is caught. The second has no
// handler once the microtasks have drained.
Promise.reject(new Error('first'))
  .then(function skipped() {})
  .catch(function caught(error) {
    console.log('caught', error.message);
  });
setTimeout(function tooLate() {
  console.log('only a browser gets here');
}, 0);
Promise.reject(new Error('second'));

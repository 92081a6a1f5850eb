// Two promise chains
// In which order do the four links run?
// Watch when each one joins the queue.
Promise.resolve()
  .then(function a1() { console.log('a1'); })
  .then(function a2() { console.log('a2'); });
Promise.resolve()
  .then(function b1() { console.log('b1'); })
  .then(function b2() { console.log('b2'); });

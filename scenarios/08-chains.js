// Two promise chains take turns.
// A chain queues one link at a time: a2 is
// in no queue until a1 has returned.
Promise.resolve()
  .then(function a1() { console.log('a1'); })
  .then(function a2() { console.log('a2'); });
Promise.resolve()
  .then(function b1() { console.log('b1'); })
  .then(function b2() { console.log('b2'); });

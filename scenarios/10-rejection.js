// Rejections
// Two promises are rejected. Which of
// the three callbacks run?
Promise.reject(new Error('A'))
  .then(function onValue() {})
  .catch(function caught(error) {
    console.log('caught', error.message);
  });
setTimeout(function timer() {
  console.log('timer');
}, 0);
Promise.reject(new Error('B'));

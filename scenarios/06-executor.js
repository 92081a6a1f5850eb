// A promise's executor is not queued.
// It runs at once, inside new Promise. Only
// the then callback waits for its turn.
const promise = new Promise(function run(ok) {
  console.log('executor');
  ok('value');
  console.log('still the executor');
});
promise.then(function later(value) {
  console.log('then', value);
});
console.log('script end');

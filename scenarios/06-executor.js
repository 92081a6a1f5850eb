// A promise's executor
// When does run get its turn, and what
// does calling ok do to the rest of it?
const promise = new Promise(function run(ok) {
  console.log('executor');
  ok('value');
  console.log('ok was called');
});
promise.then(function onValue(value) {
  console.log('then', value);
});
console.log('script end');

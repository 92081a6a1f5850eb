// Promise combinators
// One promise fails at 20 ms, and one is
// fulfilled at 60. What does each give?
const bad = new Promise((_, reject) =>
  setTimeout(reject, 20, 'bad'));
const good = new Promise((resolve) =>
  setTimeout(resolve, 60, 'good'));
const both = [good, bad];
Promise.allSettled(both).then((list) =>
  console.log('allSettled', list.length));
Promise.any(both).then(
  (value) => console.log('any', value));
Promise.race(both).then(
  (value) => console.log('race', value),
  (error) => console.log('race', error));
Promise.all(both).then(
  (list) => console.log('all', list[0]),
  (error) => console.log('all', error));

// Async generators
// The numbers count turns of the queue.
// Where among them do a and b arrive?
async function* letters() {
  yield 'a';
  yield 'b';
}
async function read() {
  for await (const letter of letters()) {
    console.log(letter);
  }
}
read();
Promise.resolve()
  .then(() => console.log(1))
  .then(() => console.log(2))
  .then(() => console.log(3))
  .then(() => console.log(4));

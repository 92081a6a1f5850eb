// await queues the rest of its function.
// An async function runs at once, up to its
// first await. Watch "resume outer" wait.
async function inner() {
  console.log('inner');
}
async function outer() {
  console.log('outer starts');
  await inner();
  console.log('outer resumes');
}
outer();
Promise.resolve().then(function other() {
  console.log('other');
});
console.log('script ends');

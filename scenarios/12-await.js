// async and await
// How far does outer get before the
// script goes on, and when is it back?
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

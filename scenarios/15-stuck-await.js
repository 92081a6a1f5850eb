// A read with a cache
// How far does load() get?
// o shows who waits on whom.
function read(cached) {
  return new Promise(function run(resolve) {
    if (!cached) resolve('fresh');
  });
}
async function load() {
  console.log(await read(false));
  console.log(await read(true));
}
load().then(function finished() {
  console.log('loaded');
});

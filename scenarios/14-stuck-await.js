// An await can wait for ever.
// Nothing calls resolve, so load() never
// goes on. Press o to see who waits on whom.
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
  console.log('never printed');
});

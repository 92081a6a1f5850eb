// Await in turn, or all at once.
// Press o, and watch the timers: first one
// at a time, and then both together.
const sleep = (ms) => new Promise((done) =>
  setTimeout(done, ms));
async function job(name, ms) {
  await sleep(ms);
  console.log(name);
}
async function main() {
  await job('slow', 40);
  await job('quick', 10);
  await Promise.all([
    job('slow', 40), job('quick', 10)]);
}
main();

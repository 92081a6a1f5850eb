// In turn, or together
// The same two jobs run twice. In which
// order do they end? o shows promises.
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

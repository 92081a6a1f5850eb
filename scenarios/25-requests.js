// A request waits outside the queues.
// Its answer comes back as a task, and the
// body takes one more. The timer goes first.
setTimeout(function timer() {
  console.log('timer');
}, 0);
async function load() {
  const got = await fetch('data/menu.json');
  console.log('status', got.status);
  const menu = await got.json();
  console.log('today:', menu.today);
}
load();

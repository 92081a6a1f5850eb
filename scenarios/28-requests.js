// fetch
// Where does a request wait, and how many
// tasks does it take to read the menu?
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

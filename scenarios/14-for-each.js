// await in loops
// Two loops save two items each. Where
// does each "done" print?
async function save(item) {
  await null;
  console.log('saved', item);
}
async function main() {
  for (const item of [1, 2]) await save(item);
  console.log('for…of done');
  [3, 4].forEach(save);
  console.log('forEach done');
}
main();

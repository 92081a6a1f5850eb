// Printing an iterator does not use it up, and it still follows its collection afterwards.
const map = new Map([['a', 1], ['b', { deep: { deeper: { deepest: 1 } } }]]);
const set = new Set([1, 2, 3]);
console.log(map.keys(), map.values(), map.entries(), map[Symbol.iterator]());
console.log(set.values(), set.entries(), new Set().keys(), [[[set.keys()]]]);
console.log(new Map([['k'.repeat(40), 'v'.repeat(40)], [[1], [2]]]).entries());
const rest = set.values();
for (const item of rest) {
  console.log(item, rest);
  if (item === 1) set.delete(2);
  if (item === 3) set.add(4);
}
set.add(5);
console.log(rest, rest.next());
console.log(set.keys === set.values, map[Symbol.iterator] === map.entries, `${map.keys}`);
console.log(new Set(Array(102).keys()).values());

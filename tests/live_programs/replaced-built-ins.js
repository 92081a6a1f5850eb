// Polyfills and spies replace built-ins. The recorder must go on using the originals.
const used = { __proto__: null };
const { apply } = Reflect;
for (const owner of [Array.prototype, String.prototype, Function.prototype, RegExp.prototype, Map.prototype, WeakMap.prototype, WeakSet.prototype, Object, JSON]) {
  for (const key of Reflect.ownKeys(owner)) {
    const original = Reflect.getOwnPropertyDescriptor(owner, key).value;
    if (typeof original !== 'function' || key === 'constructor' || typeof key !== 'string') continue;
    if (key === 'apply') continue; // Node itself calls this once an async hook is on.
    owner[key] = function (...given) {
      used[key] = true;
      return apply(original, this, given);
    };
  }
}
for (const key in used) delete used[key];
clearTimeout(setTimeout(() => {}, 5));
require('fs').stat(__filename, async () => {
  const list = [new Map([[1, 2]]), await Promise.resolve({ a: 1 })];
  process.nextTick(() => list);
  setImmediate(() => {
    let names = '';
    for (const key in used) names += ` ${key}`;
    console.log(`used:${names}`);
  });
});

// Templates compile to `with` over a Proxy, which must see only the program's own names.
const seen = new Set();
const scope = new Proxy({ n: 1 }, { has: (_, key) => (seen.add(key), key[0] !== '_') });
console.log(new Function('_scope', 'with (_scope) { return n + 1; }')(scope));

async function sum(_list) {
  for (let _lap = 0; _lap < 2; _lap++)
    with (scope) {
      for (const _item of _list) n += await _item;
      with ({ _step: 10 }) try { throw _step; } catch (_error) { n += _error; }
      _list.forEach(function _twice(_item) { n += _item; });
    }
  return scope.n;
}
function* count() {
  with (scope) while (n > 0) yield n--;
}
with (new Map([[1, 'the receiver is the object']])) console.log(get(1));
try {
  with (null) console.log('never');
} catch (error) {
  console.log(error.name, Object.keys(Boolean.prototype));
}
console.log(eval('with ({ a: 5 }) a'), `${count}`);
sum([1, 2]).then((total) => console.log(total, count().next().value, [...seen]));

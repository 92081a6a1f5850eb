// Where V8 closes iterators and forwards errors differently from the specification.
async function timed(name, start) {
  let turns = 0, outcome;
  start().then((value) => { outcome = `fulfilled ${JSON.stringify(value)}`; }, (error) => { outcome = `rejected ${error}`; });
  while (!outcome) await turns++;
  console.log(`${name}: ${outcome} after ${turns}`);
}
const rejects = () => ({ then(_, reject) { reject('no'); } });
const throws = () => { throw 'no'; };
function source(key, next, close) {
  const iterator = { next, return: close && (() => { console.log('closed'); return close(); }) };
  return { [key]: () => iterator };
}
const item = (value) => () => ({ done: false, value: value() });
const started = (generator) => (generator.next(), generator);
async function* delegate(inner) { yield* inner; }
(async () => {
  await timed('return(rejected) in yield*', () =>
    started(delegate((async function* () { console.log(`received ${yield 1}`); yield 2; })())).return(rejects()));
  await timed('throw() in yield*, sync', () => started(delegate([1, 2])).throw('no'));
  await timed('throw() in yield*, async', () => started(delegate(source(Symbol.asyncIterator, item(() => 1)))).throw('no'));
  for (const key of [Symbol.iterator, Symbol.asyncIterator]) {
    for (const close of [undefined, () => ({})]) {
      const name = `${key.description}${close ? ' with return' : ''}`;
      await timed(`${name}, rejected item`, () => Array.fromAsync(source(key, item(rejects), close), async (x) => x));
      await timed(`${name}, next throws`, () => Array.fromAsync(source(key, throws, close)));
      await timed(`${name}, next rejects`, () => Array.fromAsync(source(key, key === Symbol.iterator ? throws : rejects, close)));
      await timed(`${name}, mapper throws`, () => Array.fromAsync(source(key, item(() => 1), close), throws));
      await timed(`${name}, for await`, async () => { for await (const x of source(key, item(rejects), close)) await x; });
    }
  }
  await timed('array', () => Array.fromAsync([rejects()]));
  await timed('array-like', () => Array.fromAsync({ length: 1, 0: rejects() }));
})();

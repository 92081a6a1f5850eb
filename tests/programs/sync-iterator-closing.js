// When `for await` and `yield*` close a plain iterator that fails.
const failures = {
  throws() { throw 1; },
  notAnObject: () => 1,
  doneThrows: () => ({ get done() { throw 1; } }),
  valueThrows: () => ({ get value() { throw 1; } }),
  lastRejects: () => ({ done: true, value: Promise.reject(1) }),
};
const iterable = (methods) => ({
  [Symbol.iterator]: () => ({ ...methods, return: () => (console.log('closed'), {}) }),
});
(async () => {
  for (const [name, fail] of Object.entries(failures)) {
    try {
      for await (const item of iterable({ next: fail })) console.log(item);
    } catch {
      console.log(name, 'in next');
    }
    const outer = (async function* () { yield* iterable({ next: () => ({}), throw: fail }); })();
    await outer.next();
    await outer.throw(1).catch(() => console.log(name, 'in throw'));
  }
})();

// In which turn of the microtask queue each asynchronous assertion settles.
const assert = require('assert');
let turn = 0;
(function count() { if (++turn < 12) queueMicrotask(count); })();
const cases = {
  promise: assert.rejects(Promise.reject(new Error('a')), /a/),
  function: assert.rejects(async () => { await 1; throw new Error('a'); }),
  thenable: assert.rejects({ then: (_, reject) => reject(1), catch() {} }),
  missing: assert.rejects(Promise.resolve(), TypeError),
  throws: assert.rejects(() => { throw new Error('at once'); }),
  quiet: assert.doesNotReject(Promise.resolve()),
  unwanted: assert.doesNotReject(Promise.reject(new Error('a'))),
};
for (const [name, promise] of Object.entries(cases))
  promise.then(() => console.log(turn, name), (error) => console.log(turn, name, error.message));

const assert = require('node:assert');
const { it } = require('node:test');
const { reserve } = require('../src/stock.js');

it('reserves', async () => {
  assert.equal(await reserve(2), 2);
});

it('fails', async () => {
  const count = await reserve(1); assert.ok(count === 3, 'too few');
});

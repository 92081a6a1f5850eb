import assert from 'node:assert';
import { it } from 'vitest';
import { reserve } from '../src/stock.js';

it('reserves', async () => {
  assert.equal(await reserve(2), 2);
});

it('fails', async () => {
  const count = await reserve(1); assert.ok(count === 3, 'too few');
});

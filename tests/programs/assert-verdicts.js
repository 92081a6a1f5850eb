// Each pair is compared strictly and loosely, and then each kind of failure is worded.
const assert = require('node:assert');
const holds = (check) => { try { check(); return 1; } catch (error) { return error.code ? 0 : error; } };
const cycle = () => { const a = { b: {} }; a.b.a = a; return a; };
const key = Symbol('key');
class Point { x = 1; }
const makers = [
  () => 0, () => -0, () => '0', () => NaN, () => null, () => undefined, () => [], () => ({}),
  () => [1], () => ['1'], () => [, 1], () => [undefined, 1], () => ({ 0: 1 }), () => ({ x: 1 }),
  () => new Point(), () => ({ __proto__: null, x: 1 }), () => ({ x: 1, [key]: 1 }), cycle,
  () => new Date(1), () => new Date(2), () => new Date(NaN), () => /a/, () => /a/g,
  () => new Set([1, { x: 1 }]), () => new Set([{ x: 1 }, '1']), () => new Set([{}, {}]),
  () => new Map([[{}, 1], [{}, 2]]), () => new Map([[{}, 2], [{}, 1]]), () => new Map([[1, 1]]),
  () => new Map([['1', 1]]), () => new Error('a'), () => new TypeError('a'), () => new Error('b'),
  () => new Error('a', { cause: 1 }), () => Buffer.from('a'), () => new Uint8Array([97]),
  () => new Float64Array([0]), () => new Float64Array([-0]), () => new Float64Array([NaN]),
  () => new ArrayBuffer(1), () => new ArrayBuffer(2), () => Object(1), () => Object(2),
  () => new WeakMap(), () => () => {}, () => new Proxy({ x: 1 }, {}),
];
for (const first of makers) {
  const row = (name) => makers.map((second) => holds(() => assert[name](first(), second()))).join('');
  console.log(row('deepStrictEqual'), row('deepEqual'));
}

const boom = () => { throw Object.assign(new RangeError('boom'), { code: 7 }); };
const failures = [
  () => assert(0, 'mine'), () => assert.ok(), () => assert.ok(false, new Error('own')),
  () => assert.fail(), () => assert.fail('why'), () => assert.equal(1, '2'),
  () => assert.notEqual(1, '1'), () => assert.strictEqual(1), () => assert.strictEqual(1, 2, 'mine'),
  () => assert.notStrictEqual(1, 1), () => assert.notStrictEqual('a long one', 'a long one'),
  () => assert.notDeepStrictEqual(1, 1), () => assert.deepEqual([1], [2], 'mine'),
  () => require('assert/strict').equal(1, '1'), () => assert.deepStrictEqual(1, 2),
  () => assert.match('abc', /d/), () => assert.doesNotMatch('abc', /b/), () => assert.ifError(0),
  () => assert.ifError(new Error('bad')), () => assert.throws(() => {}),
  () => assert.throws(() => {}, TypeError, 'mine'), () => assert.throws(boom, TypeError, 'mine'),
  () => assert.throws(boom, { code: 8 }, 'mine'), () => assert.throws(boom, /bang/, 'mine'),
  () => assert.throws(boom, { code: 7, message: /oo/ }), () => assert.throws(boom, RangeError),
  () => assert.throws(boom, (error) => error.code === 7), () => assert.doesNotThrow(boom),
  () => assert.doesNotThrow(boom, TypeError), () => assert.doesNotThrow(boom, /boom/, 'mine'),
];
const values = [0, -0, 123456, 1234567, 'abcdef', 'abcdeg', 'abcdefgh', 'ab', 'abcde fghij', undefined, 5n];
for (const a of values) for (const b of values) failures.push(() => assert.strictEqual(a, b));
for (const failure of failures) {
  try {
    failure();
  } catch (error) {
    console.log(JSON.stringify([error.name, error.message, error.code, error.operator, error.generatedMessage]));
  }
}
try {
  assert.deepStrictEqual({ a: 1 }, { a: 2 });
} catch (error) {
  console.log(error instanceof assert.AssertionError, error.actual, Object.keys(error));
}

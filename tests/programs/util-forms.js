const { count, tell } = require('./lib/tools.cjs');
const util = require('util');
console.log(util.format('%s:%d', 'a', 1, {}), util.inspect({ a: { b: { c: {} } } }, { depth: 0 }), util.types.isPromise(Promise.resolve()));
const own = Object.assign(() => {}, { [util.promisify.custom]: async () => 'custom' });
count();
util.promisify(own)().then(tell);
util.promisify((done) => done(null, 'sync'))().then(tell);
util.callbackify(() => Promise.reject(null))((e) => tell(e.code));
util.promisify(setImmediate)('later').then(console.log);

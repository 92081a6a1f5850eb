// Nothing here may be looked at in a way that the program can notice.
const seen = [];
const handler = new Proxy({}, { get: (_, trap) => void seen.push(trap) });
const spy = new Proxy({}, handler);
const spyFunction = new Proxy(() => {}, handler);
class Lazy extends Promise {
  get [Symbol.toStringTag]() { return seen.push('tag'); }
}
const row = Object.create(spy, { id: { enumerable: true, get: () => seen.push('id') } });
function named() {}
Object.defineProperty(named, 'name', { get: () => seen.push('name') });
class Job extends require('async_hooks').AsyncResource {
  get ondone() { return seen.push('ondone'); }
}
async function main() {
  const results = [await spy, await Lazy.resolve(row), await Promise.reject(spy).catch((e) => [e])];
  setTimeout(spyFunction);
  setImmediate(named.bind());
  process.nextTick(named);
  new Job('MY_REQUEST').runInAsyncScope(() => results);
  setTimeout(() => console.log(seen.join()), 5);
}
main();

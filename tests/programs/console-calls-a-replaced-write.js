const seen = [];
process.stdout.write = function (text, done) {
  seen.push([text, typeof done, this === process.stdout]);
  return true;
};
console.group('captured');
console.log('%d', 1);
console.groupEnd();
delete process.stdout.write;
console.log(seen);

const write = process.stdout.write;
process.stdout.write = () => {
  throw new Error('swallowed');
};
console.log('lost');
process.stdout.write = function (text, ...rest) {
  return write.call(this, text.toUpperCase(), ...rest);
};
process.stderr.write = (text) => write.call(process.stdout, `stderr: ${text.length > 0}\n`);
Promise.resolve().then(() => console.log('then'));
process.nextTick(() => console.error('tick'));
console.count();

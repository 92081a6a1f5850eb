// After a handled error in the last immediate, the next batch runs before the thrower's ticks.
process.on('uncaughtException', (error) => console.log('caught', error));
setImmediate(() => {
  process.nextTick(() => console.log('tick'));
  setImmediate(() => console.log('inner'));
  throw 'boom';
});

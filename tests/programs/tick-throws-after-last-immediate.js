// The queues drain once after the last immediate, so what an error leaves in them waits.
process.on('uncaughtException', (error) => console.log('caught', error));
setImmediate(() => {
  setImmediate(() => console.log('next immediate'));
  Promise.resolve().then(() => console.log('promise'));
  process.nextTick(() => {
    throw 'in a tick';
  });
});

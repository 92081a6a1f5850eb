process.on('uncaughtException', (e) => console.log('caught', e));
require('fs').stat('.', () => { process.nextTick(() => console.log('tick')); setImmediate(() => console.log('immediate')); throw 'boom'; });

const start = Date.now();
setTimeout(() => console.log('timer', Date.now() - start >= 200), 100);
require('fs').stat('.', () => { while (Date.now() - start < 200); setImmediate(() => console.log('immediate')); });

const net = require('net');
for (const name of 'abc') net.connect('./missing.sock').on('close', () => console.log(name)).destroy();
setImmediate(() => console.log('immediate'));

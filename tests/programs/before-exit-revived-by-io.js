let times = 0;
process.on('beforeExit', () => { console.log('beforeExit'); if (times++ < 1) require('fs').stat('.', () => console.log('stat')); });
process.on('exit', () => require('fs').stat('.', () => console.log('never')));

const { Readable } = require('stream');

const source = new Readable({ read() {} });
source.push('ab');
source.push('cd');
console.log(`${source.read()}`, `${source.read()}`);

source.on('pause', () => console.log('pause'));
source.resume().destroy().pause();
console.log(source.isPaused());

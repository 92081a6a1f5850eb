const fs = require('fs');
fs.exists(__filename, (yes) => { console.log(yes); require('util').promisify(fs.exists)('absent').then(console.log); });
fs.writeSync(1, 'direct\n');
process.stdout.write(Buffer.from('bytes\n'), () => console.log('written'));
process.nextTick(() => console.log('tick'));

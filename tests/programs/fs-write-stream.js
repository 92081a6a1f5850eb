const { say, watch } = require('./lib/tools.cjs');
const fs = require('fs'), file = require('os').tmpdir() + '/ws-' + process.pid;
const out = watch('out', fs.createWriteStream(file), 'ready finish close');
out.write('a', () => say('a written'));
out.write('b');
out.end('c', () => say('ended'));
out.on('close', () => { console.log(fs.readFileSync(file, 'utf8'), out.bytesWritten); fs.unlinkSync(file); });

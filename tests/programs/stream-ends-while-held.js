// The last chunk pauses the source. Node 26 notices the end only when it flows again.
const { Readable, Writable } = require('stream');
const chunks = [Buffer.from('ab'), 'cd', null];
const source = new Readable({ highWaterMark: 1, read() { this.push(chunks.shift()); } });
const sink = new Writable({ highWaterMark: 1, write(_, __, done) { setImmediate(done); } });
for (const event of ['pause', 'resume', 'end']) source.on(event, () => console.log(event));
source.pipe(sink);

const { count, tell, watch } = require('./lib/tools.cjs');
const { Readable } = require('stream');
const source = watch('source', new Readable({ objectMode: true, read() {} }), 'error close');
[1, 2, 3].forEach((n) => source.push(n));
count();
(async () => { for await (const n of source) { tell(n); if (n === 2) break; } tell(`left ${source.destroyed}`); })();

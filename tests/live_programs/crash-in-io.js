require('fs').stat('.', () => setImmediate(() => { throw new Error('late'); }));

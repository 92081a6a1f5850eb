process.env.UV_THREADPOOL_SIZE = 1;
const crypto = require('crypto');
crypto.pbkdf2('a', 'b', 100000, 8, 'sha512', () => console.log('slow'));
crypto.pbkdf2('a', 'b', 1, 8, 'sha512', () => console.log('quick'));
require('fs').stat('.', () => console.log('stat'));

const crypto = require('crypto');
crypto.pbkdf2('a', 'b', 300000, 8, 'sha512', () => console.log('slow'));
crypto.pbkdf2('a', 'b', 1, 8, 'sha512', () => console.log('quick'));
setTimeout(() => console.log('timer'), 50);

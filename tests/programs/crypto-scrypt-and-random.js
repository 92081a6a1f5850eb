const crypto = require('crypto');
console.log(crypto.scryptSync('a', 'b', 8, { N: 16 }), /^[\da-f-]{14}4[\da-f-]{21}$/.test(crypto.randomUUID()));
crypto.scrypt('a', 'b', 8, (e, key) => {
  console.log(e, key);
  crypto.randomFill(Buffer.alloc(4), (e, bytes) => crypto.randomInt(3, 4, (e2, n) => console.log(e, bytes.length, e2, n)));
});

// The thread pool
// Four slow hashes, then a quick stat.
// Does the stat wait? (Node only.)
const { pbkdf2 } = require('crypto');
let hashed = 0;
for (let i = 0; i < 4; i++) {
  pbkdf2('key', 'salt', 3e4, 64, 'sha512',
    function hash() { hashed++; });
}
require('fs').stat('.', function stat() {
  console.log('waited:', hashed > 0);
});

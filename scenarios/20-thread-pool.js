// A full thread pool holds up file I/O.
// Four hashes take the four threads, so
// the stat has to queue. (Node only.)
const { pbkdf2 } = require('crypto');
let hashed = 0;
for (let i = 0; i < 4; i++) {
  pbkdf2('key', 'salt', 3e4, 64, 'sha512',
    function hash() { hashed++; });
}
require('fs').stat('.', function stat() {
  console.log('waited:', hashed > 0);
});

const crypto = require('crypto');
for (const name of ['md5', 'sha1', 'SHA256', 'sha3-256', 'sha512']) console.log(crypto.createHash(name).update('a').update(Buffer.from('é')).digest('base64'));
const hash = crypto.createHash('sha1').update('61', 'hex');
console.log(hash.copy().digest(), hash.digest('hex'), crypto.createHmac('sha256', 'k').update('m').digest('base64url'), crypto.hash('md5', 'x'));
for (const call of [() => hash.digest(), () => crypto.createHash('nope'), () => crypto.pbkdf2Sync('a', 'b', 1, 1, 'nope')]) {
  try { call(); } catch (e) { console.log(e.code, e.message); }
}

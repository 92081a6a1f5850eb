const fs = require('fs');
for (const call of [() => fs.readFile('a'), () => fs.readFileSync(), () => fs.writeFileSync('a', 5), () => fs.stat(null, () => {})]) {
  try { call(); } catch (e) { console.log(e.name, e.code, e.message); }
}
fs.promises.readFile(undefined).catch((e) => console.log('rejected', e.code));

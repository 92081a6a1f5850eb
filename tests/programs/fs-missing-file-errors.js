const fs = require('fs');
const show = (e) => console.log(e.message, e.errno, e.code, e.syscall, e.path, e.dest);
for (const call of [() => fs.readFileSync('absent'), () => fs.statSync('absent'), () => fs.readdirSync('absent'), () => fs.renameSync('absent', 'b'), () => fs.unlinkSync('absent'), () => fs.mkdirSync('absent/b'), () => fs.accessSync('absent'), () => fs.copyFileSync('absent', 'b'), () => fs.readFileSync('.'), () => fs.closeSync(999)]) {
  try { call(); } catch (e) { show(e); }
}
console.log(fs.statSync('absent', { throwIfNoEntry: false }), fs.existsSync('absent'));
fs.readFile('absent', (e) => { show(e); fs.promises.readFile('absent').catch(show); });

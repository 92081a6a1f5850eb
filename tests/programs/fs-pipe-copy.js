const fs = require('fs'), file = require('os').tmpdir() + '/copy-' + process.pid;
fs.createReadStream(__filename, { highWaterMark: 50 }).pipe(fs.createWriteStream(file, { highWaterMark: 10 })).on('close', () => {
  console.log(fs.readFileSync(file).equals(fs.readFileSync(__filename)));
  fs.unlinkSync(file);
});

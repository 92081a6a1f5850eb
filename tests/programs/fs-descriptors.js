const fs = require('fs'), file = require('os').tmpdir() + '/fd-' + process.pid;
fs.open(file, 'w+', (e, fd) => fs.write(fd, 'hello world', (e, n, text) => {
  console.log(e, n, text);
  fs.write(fd, Buffer.from('_J_'), 1, 1, 0, (e, n, bytes) => {
    console.log(n, bytes);
    fs.read(fd, Buffer.alloc(8), 1, 5, 0, (e, n, bytes) => {
      console.log(n, bytes, fs.fstatSync(fd).size);
      fs.close(fd, (e) => { console.log('closed', e); fs.unlinkSync(file); });
    });
  });
}));

require('fs').stat('.', () => {
  setImmediate(() => console.log('immediate'));
  require('net').connect('./missing.sock').on('error', (e) => console.log(e.message)).on('close', (bad) => console.log('close', bad));
});

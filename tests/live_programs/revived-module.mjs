await new Promise((resolve) => process.once('beforeExit', resolve));
console.error('revived');
process.on('exit', (code) => console.error('exit', code));
await new Promise(() => {});

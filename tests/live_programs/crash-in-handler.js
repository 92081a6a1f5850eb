process.on('uncaughtException', (error) => { error.missing.part; });
setTimeout(() => { throw 'a string'; });

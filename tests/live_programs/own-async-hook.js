require('async_hooks').createHook({ before() {} }).enable();
setImmediate(() => console.log(new Error().stack));

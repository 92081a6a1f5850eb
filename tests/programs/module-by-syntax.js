process.nextTick(() => console.log('tick'));
await null;
console.log('a module', typeof require);

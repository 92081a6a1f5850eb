const { performance } = require('perf_hooks'), before = process.hrtime(), big = process.hrtime.bigint(), start = performance.now();
setTimeout(() => console.log(process.hrtime(before)[1] > 28e6, process.hrtime.bigint() - big > 28000000n, performance.now() - start > 28), 30);

function sum(n) { return n ? n + sum(n - 1) : 0 }
console.log(sum(7000));

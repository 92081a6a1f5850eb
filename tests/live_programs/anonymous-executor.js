// V8 names an anonymous function after the next assignment, which must not be a probe's.
const frame = () => new Error().stack.split('\n')[2].replace(__dirname, '');
const wait = () => new Promise(() => console.log(frame()));
wait();

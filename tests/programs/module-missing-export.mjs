import { absent } from './lib/counter.mjs';
console.log(absent);

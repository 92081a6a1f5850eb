import { describe } from './lib/cycle.mjs';
import { createRequire } from 'node:module';
export function hoisted() { return `hoisted, this is ${this}`; }
export const late = 'late';
console.log(describe(), createRequire(import.meta.url)('./lib/units.cjs').toMiles(8));

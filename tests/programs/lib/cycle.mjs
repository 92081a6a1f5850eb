import { hoisted, late } from '../module-cycle.mjs';

console.log(hoisted());
try { late; } catch (e) { console.log(e.name); }
export const describe = () => late;

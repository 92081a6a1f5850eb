import { parts } from './lib/parts.cjs';
console.log(parts, (await import('./lib/parts.cjs')).default.viaModule());

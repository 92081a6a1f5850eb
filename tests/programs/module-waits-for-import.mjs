import { settings } from './lib/slow-settings.mjs';
import * as all from './lib/reexports.mjs';
import menu from './lib/menu.json' with { type: 'json' };
console.log(settings, all, menu, import.meta.filename.endsWith('.mjs'), import.meta.url.startsWith('file:///'));
process.nextTick(() => console.log('tick'));
queueMicrotask(() => console.log('microtask'));

import { count, tell } from './lib/tools.cjs';
count();
process.on('uncaughtException', (e, origin) => tell(`${e} ${origin}`));
process.nextTick(() => tell('tick'));
throw 'boom';

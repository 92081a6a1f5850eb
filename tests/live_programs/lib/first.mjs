export { answer } from './second.mjs';

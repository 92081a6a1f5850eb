export * from './counter.mjs';
export { default as label } from './counter.mjs';
export default function named() {}

const usual = Error.prepareStackTrace;
const places = (error, sites) => sites.slice(0, 2).map((site) => [
  site.getFunctionName(), site.getLineNumber(), site.getColumnNumber(), site.getPosition(),
  site.getEnclosingLineNumber(), site.getEnclosingColumnNumber(), String(site),
]);
Error.prepareStackTrace = places; console.log(Error.prepareStackTrace === places);
const 变量 = '😀'; function outer() { for (let i = 0; i < 2; i++) { i++; }
  return [1].map(() => new Error(变量).stack); }
console.log(outer());
Error.prepareStackTrace = (error, sites) => usual(error, sites.slice(0, 1)); console.log(new Error('a').stack);
Error.prepareStackTrace = undefined; console.log(Error.prepareStackTrace, eval('new Error().stack').split('\n', 3));
const { getCallSites } = require('util');
if (getCallSites) console.log(getCallSites(1).map(({ scriptId, ...site }) => site));

// V8 names an anonymous function after the next assignment, which can be a probe's.

const { string } = require('../../../runtime/js/intrinsics.js');
const { live } = require('../../../runtime/js/settings.js');

/** What it would be without probes. @type {(site: any) => string | null} */
function functionNameOf(site) {
  const name = site.getFunctionName();
  return name && string.includes(name, live.runtimeName) ? null : name;
}

module.exports = { functionNameOf };

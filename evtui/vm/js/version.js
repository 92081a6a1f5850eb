// What programs see of the differences in Node 10. `loop/node_versions.py` has those of its loop.

const isOld = require('./settings.js').host === 'node10';

module.exports = {
  isOld,
  number: isOld ? '10.24.1' : '24.0.0',
  /** It puts even a promise inside a new one, which takes two more jobs. */
  awaitWraps: isOld,
  rejectionsAreFatal: !isOld,
  intervalsSurviveErrors: !isOld,
  readFileChunk: isOld ? 8192 : 524_288,
  promisedReadFileChunk: isOld ? 16_384 : 524_288,
  streamBuffer: isOld ? 16_384 : 65_536,
};

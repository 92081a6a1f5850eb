// What programs see of the differences in Node 10. `loop/node_versions.py` has those of its loop.

const isOld = require('./settings.js').host === 'node10';

module.exports = {
  isOld,
  /** For what Node 10 does in an order that the model does not have. @param {string} what */
  refuseIfOld: (what) => isOld && require('./unmodelled.js').refuse(`${what} on Node 10`),
  number: isOld ? '10.24.1' : '24.0.0',
  /** It puts even a promise inside a new one, which takes two more jobs. */
  awaitWraps: isOld,
  rejectionsAreFatal: !isOld,
  intervalsSurviveErrors: !isOld,
  readFileChunk: isOld ? 8192 : 524_288,
  promisedReadFileChunk: isOld ? 16_384 : 524_288,
  streamBuffer: isOld ? 16_384 : 65_536,
};

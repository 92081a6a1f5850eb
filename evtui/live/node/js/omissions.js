// Tells Python of the user's code that runs where the recorder cannot follow.

const { Map } = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');
const { Omission } = require('../../../runtime/js/settings.js');
const { ask } = require('./channel.js');
const { originNow } = require('../../js/entries.js');

const told = new Map();

/** @type {(reason: number, site?: number) => void} The site is the user's line that began it. */
function omit(reason, site = originNow().site) {
  const key = `${reason}:${site}`;
  if (!told.has(key)) ask('omit', reason, site);
  told.set(key, true);
}

probes.generates = (/** @type {number} */ site) => omit(Omission.GENERATED, site);

module.exports = { omit };

// Node's library calls some of its own functions by their public names, so it uses a program's
// replacement for one. Ours does not, and so refuses where Node would call the replacement.

const { refuse } = require('./unmodelled.js');
const { Object, list, string } = require('../../runtime/js/intrinsics.js');

/** @type {Record<string, { target: any, key: string, label: string, original: unknown }[]>} */
const relied = Object.create(null);

/**
 * @param {string} user The part of the library that calls them.
 * @param {any} target
 * @param {string} prefix
 * @param {string} names Separated by white space.
 */
function reliesOn(user, target, prefix, names) {
  const members = (relied[user] ??= list());
  const keys = string.match(names, /\S+/g) ?? [];
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    members[members.length] = { target, key, label: `${prefix}.${key}`, original: target[key] };
  }
}

/** @param {string} user */
function refuseIfReplaced(user) {
  const members = relied[user];
  for (let i = 0; i < members?.length; i++) {
    const { target, key, label, original } = members[i];
    if (target[key] !== original) refuse(`Node's own use of a replaced ${label}`);
  }
}

module.exports = { refuseIfReplaced, reliesOn };

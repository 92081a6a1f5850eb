// The path module, for POSIX.

const { wrongType } = require('../arguments.js');
const { process } = require('../process.js');
const { edge } = require('./members.js');

/** @param {unknown} path */
function checked(path) {
  if (typeof path !== 'string') throw wrongType('path', 'string', path);
  return path;
}

/** @type {(path: string) => string[]} */
function namesOf(path) {
  /** @type {string[]} */
  const names = [];
  for (const name of path.split('/')) {
    if (name === '..' && names.length > 0 && names.at(-1) !== '..') names.pop();
    else if (name && name !== '.' && !(name === '..' && path[0] === '/')) names.push(name);
  }
  return names;
}

/** @type {Methods} */
const path = {
  isAbsolute: (given) => checked(given).startsWith('/'),
  normalize(given) {
    const root = path.isAbsolute(given) ? '/' : '';
    const body = namesOf(given).join('/') || (root ? '' : '.');
    return root + body + (body && given.endsWith('/') ? '/' : '');
  },
  join: (...parts) => path.normalize(parts.filter(checked).join('/')),
  resolve(...parts) {
    const start = parts.findLastIndex(path.isAbsolute);
    return `/${namesOf((start < 0 ? [process.cwd(), ...parts] : parts.slice(start)).join('/')).join('/')}`;
  },
  relative(from, to) {
    const [here, there] = [from, to].map((each) => namesOf(path.resolve(each)));
    let shared = 0;
    while (shared < here.length && here[shared] === there[shared]) shared++;
    return [...here.slice(shared).fill('..'), ...there.slice(shared)].join('/');
  },
  dirname: (given) => path.parse(given).dir || '.',
  extname: (given) => path.parse(given).ext,
  basename(given, suffix) {
    const { base } = path.parse(given);
    return suffix && base.endsWith(suffix) && (base !== suffix || given === suffix)
      ? base.slice(0, -suffix.length)
      : base;
  },
  parse(given) {
    const root = path.isAbsolute(given) ? '/' : '';
    const trimmed = given.replace(/\/+$/, '');
    const cut = trimmed.lastIndexOf('/');
    const base = trimmed.slice(cut + 1);
    const dot = base.lastIndexOf('.');
    const ext = dot > 0 && base !== '..' ? base.slice(dot) : '';
    return {
      root,
      dir: cut > 0 ? trimmed.slice(0, cut) : root,
      base,
      ext,
      name: base.slice(0, base.length - ext.length),
    };
  },
  format({ root = '', dir = root, name = '', ext = '', base }) {
    const file = base || name + (ext && ext[0] !== '.' ? '.' : '') + ext;
    return dir && dir !== root ? `${dir}/${file}` : root + file;
  },
};

module.exports = edge(Object.assign(path, { sep: '/', delimiter: ':', posix: path }), 'path');

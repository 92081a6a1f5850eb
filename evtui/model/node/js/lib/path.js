// The path module, in both styles.

const { wrongType } = require('../arguments.js');
const { isWindows } = require('../platform.js');
const { process } = require('../process.js');
const { reliesOn } = require('../../../js/replacements.js');
const { edge } = require('./members.js');
const { POSIX, WINDOWS } = require('./path-styles.js');

/** @param {unknown} path */
function checked(path) {
  if (typeof path !== 'string') throw wrongType('path', 'string', path);
  return path;
}

/** @param {string} base */
function extensionOf(base) {
  const dot = base.lastIndexOf('.');
  return dot > 0 && base !== '..' ? base.slice(dot) : '';
}

/** @type {(style: import('./path-styles.js').Style, cwd: () => string) => any} */
function pathModule(style, cwd) {
  const { sep, delimiter, withSep, fold } = style;

  /** @param {string} given */
  function split(given) {
    const root = style.rootOf(checked(given));
    return { ...root, rest: withSep(given.slice(root.text.length)) };
  }

  /** @type {(rest: string, isAbsolute: boolean) => string[]} */
  function namesOf(rest, isAbsolute) {
    /** @type {string[]} */
    const names = [];
    for (const name of rest.split(sep)) {
      if (name === '..' && names.length > 0 && names.at(-1) !== '..') names.pop();
      else if (name && name !== '.' && !(name === '..' && isAbsolute)) names.push(name);
    }
    return names;
  }

  /**
   * Where the last name starts and ends.
   * @param {string} rest
   */
  function lastName(rest) {
    let end = rest.length;
    while (rest[end - 1] === sep) end--;
    return [rest.slice(0, end).lastIndexOf(sep) + 1, end];
  }

  /** @param {string} given */
  function baseOf(given) {
    const rest = withSep(style.withoutDrive(checked(given)));
    return rest.slice(...lastName(rest));
  }

  /**
   * From the last part back, until both the device and the root are known.
   * @param {string[]} parts
   */
  function resolved(parts) {
    let [device, rest, isAbsolute] = ['', '', false];
    for (let i = parts.length - 1; i >= -1 && !(isAbsolute && (device || style === POSIX)); i--) {
      const part = split(i < 0 ? cwd() : parts[i]);
      if (device && part.device && fold(part.device) !== fold(device)) continue;
      device ||= part.device;
      if (!isAbsolute) [rest, isAbsolute] = [part.rest + sep + rest, part.isAbsolute];
    }
    return { device, names: namesOf(rest, true) };
  }

  /** @type {Methods} */
  const path = {
    isAbsolute: (given) => split(given).isAbsolute,
    normalize(given) {
      const { text, device, isAbsolute, rest } = split(given);
      const names = namesOf(rest, isAbsolute).join(sep) || (isAbsolute ? '' : '.');
      const body = names + (names && rest.endsWith(sep) ? sep : '');
      if (!text && style.needsDot(body, given)) return `.${sep}${body}`;
      return device + (isAbsolute ? sep : '') + body;
    },
    join: (...parts) => path.normalize(style.joined(parts.filter(checked))),
    resolve(...parts) {
      const { device, names } = resolved(parts);
      return device + sep + names.join(sep);
    },
    relative(from, to) {
      const [here, there] = [resolved([from]), resolved([to])];
      if (fold(here.device) !== fold(there.device)) return path.resolve(to);
      const [ours, theirs] = [here.names.map(fold), there.names.map(fold)];
      let shared = 0;
      while (shared < ours.length && ours[shared] === theirs[shared]) shared++;
      return [...ours.slice(shared).fill('..'), ...there.names.slice(shared)].join(sep);
    },
    dirname: (given) => path.parse(given).dir || '.',
    extname: (given) => extensionOf(baseOf(given)),
    basename(given, suffix) {
      const base = baseOf(given);
      return suffix && base.endsWith(suffix) && (base !== suffix || given === suffix)
        ? base.slice(0, -suffix.length)
        : base;
    },
    parse(given) {
      const { text: root, rest } = split(given);
      const [start, end] = lastName(rest);
      const base = rest.slice(start, end);
      const ext = extensionOf(base);
      const dir = given.slice(0, root.length + Math.max(start - 1, 0));
      return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
    },
    format({ root = '', dir = root, name = '', ext = '', base }) {
      const file = base || name + (ext && ext[0] !== '.' ? '.' : '') + ext;
      return dir && dir !== root ? dir + sep + file : root + file;
    },
  };
  return Object.assign(path, { sep, delimiter });
}

const posix = pathModule(POSIX, () =>
  isWindows() ? WINDOWS.withoutDrive(process.cwd()).replaceAll('\\', '/') : process.cwd(),
);
const win32 = pathModule(WINDOWS, () => process.cwd());
for (const each of [posix, win32]) edge(Object.assign(each, { win32, posix }), 'path');

module.exports = isWindows() ? win32 : posix;
reliesOn('modules', module.exports, 'path', 'basename dirname extname join resolve');

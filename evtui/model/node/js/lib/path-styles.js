// How POSIX and Windows each write a path.

/**
 * `text` is the root as it is written, and `device` is its drive or its share, in normal form.
 * @typedef {{ text: string, device: string, isAbsolute: boolean }} Root
 * @typedef {object} Style
 * @property {string} sep
 * @property {string} delimiter
 * @property {(path: string) => string} withSep Puts `sep` for any other separator.
 * @property {(path: string) => Root} rootOf
 * @property {(path: string) => string} withoutDrive
 * @property {(name: string) => string} fold Names are the same if this makes them equal.
 * @property {(parts: string[]) => string} joined
 * @property {(normal: string, given: string) => boolean} needsDot Of a path without a root.
 */

/** @param {string} text */
const same = (text) => text;

/** @type {Style} */
const POSIX = {
  sep: '/',
  delimiter: ':',
  withSep: same,
  rootOf: (path) => ({ text: path[0] === '/' ? '/' : '', device: '', isAbsolute: path[0] === '/' }),
  withoutDrive: same,
  fold: same,
  joined: (parts) => parts.join('/'),
  needsDot: () => false,
};

const DRIVE = /^[a-z]:/i;

/** @type {Style} */
const WINDOWS = {
  sep: '\\',
  delimiter: ';',
  withSep: (path) => path.replaceAll('/', '\\'),
  rootOf(path) {
    const share = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)[\\/]?/.exec(path);
    if (share) return { text: share[0], device: `\\\\${share[1]}\\${share[2]}`, isAbsolute: true };
    const [text, device = '', slash] = /** @type {string[]} */ (/^([a-z]:)?([\\/])?/i.exec(path));
    return { text, device, isAbsolute: slash !== undefined };
  },
  withoutDrive: (path) => path.replace(DRIVE, ''),
  fold: (name) => name.toLowerCase(),
  // Only the first part can name a share. Separators that meet by joining do not.
  joined: (parts) =>
    /^[\\/]{2}[^\\/]/.test(parts[0] ?? '')
      ? parts.join('\\')
      : parts.join('\\').replace(/^[\\/]{2,}/, '\\'),
  // Without it, the result could be taken for a drive's.
  needsDot: (normal, given) => DRIVE.test(normal) || /:(?:[\\/]|$)/.test(given),
};

module.exports = { POSIX, WINDOWS };

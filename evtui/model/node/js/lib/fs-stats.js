// What fs says about a file.

const { unmodelled } = require('../../../js/unmodelled.js');
const { defineUnvaried } = require('../../../js/unvaried.js');
const { Unvaried } = require('../../../../runtime/js/settings.js');

const TYPES = {
  FIFO: 1,
  CharacterDevice: 2,
  Directory: 4,
  BlockDevice: 6,
  File: 8,
  SymbolicLink: 10,
  Socket: 12,
};

class Stats {
  /** @param {number[]} status */
  constructor([mode, size, mtimeMs]) {
    this.mode = mode;
    this.size = size;
    this.mtimeMs = mtimeMs;
    defineUnvaried(this, 'mtimeMs', mtimeMs, Unvaried.FILE_TIMES);
  }

  get mtime() {
    return new Date(Math.round(this.mtimeMs));
  }

  isFile() {
    return this.mode >> 12 === TYPES.File;
  }

  isDirectory() {
    return this.mode >> 12 === TYPES.Directory;
  }
}
unmodelled(
  Stats.prototype,
  'Stats.',
  'atime atimeMs birthtime birthtimeMs blksize blocks ctime ctimeMs dev gid ino nlink rdev uid',
);
for (const [name, type] of Object.entries(TYPES)) {
  /** @type {Methods} */ (/** @type {unknown} */ (Stats.prototype))[`is${name}`] ??= function () {
    return this.mode >> 12 === type;
  };
}

class Dirent {
  #isFolder;

  /** @param {string} name @param {string} parentPath @param {boolean} isFolder */
  constructor(name, parentPath, isFolder) {
    this.name = name;
    this.parentPath = parentPath;
    this.#isFolder = isFolder;
  }

  isFile() {
    return !this.#isFolder;
  }

  isDirectory() {
    return this.#isFolder;
  }
}
unmodelled(
  Dirent.prototype,
  'Dirent.',
  'isBlockDevice isCharacterDevice isFIFO isSocket isSymbolicLink',
);

module.exports = { Dirent, Stats };

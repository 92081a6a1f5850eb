// What each file operation asks of the system. A plan yields its requests one at a time, so the
// same plan serves the callback, promise and synchronous forms. Each request is a trip through
// poll.

const { codedError } = require('../../../js/errors.js');
const { refuse } = require('../../../js/unmodelled.js');
const { noteUnlessPassedBack } = require('../../../js/unvaried.js');
const { unwrap } = require('../../../../runtime/js/proxies.js');
const { Unvaried, host } = require('../../../../runtime/js/settings.js');
const { wrongType } = require('../arguments.js');
const { charactersOf, fromCharacters, presented } = require('./buffer.js');
const { AbortError } = require('./failures.js');
const { Dirent, Stats } = require('./fs-stats.js');
const { folderEndings } = require('./made-up-names.js');
const paths = require('./path.js');

/** The end of a temporary folder's name, which the system replaces. */
const TEMPLATE = 'XXXXXX';

/**
 * @typedef {[name: string, ...given: any[]]} Ask
 * @typedef {(this: { chunk: number, readsToEnd?: boolean, isPromised?: boolean,
 *   takesOneTrip?: boolean }, ...given: any[]) => Generator<Ask, any, any>} Plan
 */

/** @param {any} path */
function pathOf(path) {
  if (typeof path === 'string') return path;
  if (path instanceof Uint8Array) return path.toString();
  if (path?.href) return require('./url.js').fileURLToPath(path);
  throw wrongType('path', 'string or an instance of Buffer or URL', path);
}

/** @param {any} options */
function optionsOf(options) {
  if (typeof options === 'string') return { encoding: options };
  // Node reads an option again at each stage of its work, so a getter would see their order.
  for (let each = options; each && each !== Object.prototype; each = Object.getPrototypeOf(each)) {
    const properties = Object.values(Object.getOwnPropertyDescriptors(each));
    if (unwrap(each) !== each || properties.some(({ get }) => get))
      refuse('options for a file that have a getter');
  }
  return options ?? {};
}

/** @param {any} flags */
const flagsOf = (flags) =>
  /^(?:rs?|[wa]x?|as)\+?$/.test(flags) ? flags : refuse(`opening a file with the flags ${flags}`);

/** @param {any} position */
const positionOf = (position) => (typeof position === 'number' && position >= 0 ? position : null);

/** @param {any} file */
const isOpen = (file) => typeof file === 'number' || file?.fd !== undefined;

/** @param {any} data */
const isSequence = (data) =>
  typeof data === 'object' &&
  !ArrayBuffer.isView(data) &&
  Boolean(data?.[Symbol.iterator] ?? data?.[Symbol.asyncIterator]);

/** @type {(fd: number, work: Generator<Ask, any, any>) => Generator<Ask, any, any>} */
function* thenClose(fd, work) {
  try {
    return yield* work;
  } finally {
    yield ['close', fd];
  }
}

/** Use a file that is open already, or open it and close it again. @type {Plan} */
function* withFile(file, flags, signal, use) {
  if (signal?.aborted) throw new AbortError(signal);
  if (isOpen(file)) return yield* use(file.fd ?? file);
  const fd = yield ['open', pathOf(file), flagsOf(flags)];
  return yield* thenClose(fd, use(fd));
}

/** @type {Plan} */
function* removeTree(path) {
  if (!new Stats(yield ['lstat', path]).isDirectory()) return yield ['unlink', path];
  try {
    return yield ['rmdir', path];
  } catch {
    for (const [name] of yield ['scandir', path]) yield* removeTree.call(this, `${path}/${name}`);
    return yield ['rmdir', path];
  }
}

/** @type {Record<string, Plan>} */
const plans = {
  *open(path, flags) {
    return yield ['open', pathOf(path), flagsOf(flags ?? 'r')];
  },
  *close(fd) {
    yield ['close', fd];
  },
  *fsync(fd) {
    yield ['fsync', fd];
  },
  *ftruncate(fd, length = 0) {
    yield ['ftruncate', fd, length];
  },
  *truncate(path, length = 0) {
    yield* withFile.call(this, path, 'r+', null, (/** @type {number} */ fd) =>
      plans.ftruncate.call(this, fd, length),
    );
  },
  *fstat(fd) {
    return new Stats(yield ['fstat', fd]);
  },
  *stat(path, options) {
    if (options?.bigint) refuse('fs.stat with bigint');
    return new Stats(yield ['stat', pathOf(path)]);
  },
  *lstat(path) {
    return new Stats(yield ['lstat', pathOf(path)]);
  },
  *access(path, mode = 0) {
    yield ['access', pathOf(path), mode];
  },
  *read(fd, ...given) {
    const options = given.find(
      (each) => typeof each === 'object' && each && !ArrayBuffer.isView(each),
    );
    const buffer = ArrayBuffer.isView(given[0])
      ? given[0]
      : (options?.buffer ?? fromCharacters('\0'.repeat(16_384)));
    const [offset, length, position] = options
      ? [options.offset, options.length, options.position]
      : given.slice(1);
    const data = yield [
      'read',
      fd,
      length ?? buffer.byteLength - (offset ?? 0),
      positionOf(position),
    ];
    new Uint8Array(buffer.buffer, buffer.byteOffset).set(fromCharacters(data), offset ?? 0);
    return { bytesRead: data.length, buffer };
  },
  *write(fd, buffer, ...given) {
    const isText = typeof buffer === 'string';
    const { offset, length, position } = isText
      ? { offset: 0, length: null, position: given[0] }
      : typeof given[0] === 'object' && given[0]
        ? given[0]
        : { offset: given[0], length: given[1], position: given[2] };
    const data = charactersOf(buffer, isText ? given[1] : undefined, 'buffer')
      .slice(offset ?? 0)
      .slice(0, length ?? Infinity);
    return { bytesWritten: yield ['write', fd, data, positionOf(position)], buffer };
  },
  *readFile(file, options) {
    const { encoding, flag = 'r', signal } = optionsOf(options);
    const { chunk, readsToEnd } = this;
    /**
     * @type {(fd: number, size: number) => Generator<Ask, string, any>} A size of 0 is not known.
     */
    function* readAll(fd, size) {
      let read = '';
      while (size === 0 || read.length < size) {
        if (signal?.aborted) throw new AbortError(signal);
        const piece = yield ['read', fd, Math.min(chunk, size || chunk), null];
        if (!piece) break;
        read += piece;
      }
      return read;
    }
    if (this.takesOneTrip && !isOpen(file)) {
      if (signal?.aborted) throw new AbortError(signal);
      const { whole, fd, size } = yield ['read_small_file', pathOf(file), flagsOf(flag), chunk];
      if (whole === undefined) return presented(yield* thenClose(fd, readAll(fd, size)), encoding);
      if (signal?.aborted) throw new AbortError(signal);
      return presented(whole, encoding);
    }
    const data = yield* withFile.call(
      this,
      file,
      flag,
      signal,
      /** @type {(fd: number) => Generator<Ask, string, any>} */ function* (fd) {
        /** @type {InstanceType<typeof Stats>} */
        const stats = new Stats(yield ['fstat', fd]);
        return yield* readAll(fd, stats.isFile() && !readsToEnd ? stats.size : 0);
      },
    );
    return presented(data, encoding);
  },
  *writeFile(file, content, options, defaultFlag = 'w') {
    const { encoding, flag = defaultFlag, signal, flush } = optionsOf(options);
    if (this.isPromised && isSequence(content)) refuse('writing an iterable or a stream to a file');
    const data = charactersOf(content, encoding);
    const flushes = flush && host.canFlushWrites && !(this.isPromised && isOpen(file));
    const piece = this.isPromised ? this.chunk : Infinity;
    if (this.takesOneTrip && !isOpen(file) && data.length <= piece && flag !== 'r' && !flushes) {
      if (signal?.aborted) throw new AbortError(signal);
      yield ['write_file', pathOf(file), flagsOf(flag), data];
      if (signal?.aborted) throw new AbortError(signal);
      return;
    }
    yield* withFile.call(this, file, flag, signal, function* (/** @type {number} */ fd) {
      for (
        let start = 0;
        start < data.length || (start === 0 && piece === Infinity);
        start += piece
      ) {
        if (signal?.aborted) throw new AbortError(signal);
        yield ['write', fd, data.slice(start, start + piece), null];
      }
      if (flushes) yield ['fsync', fd];
    });
  },
  *appendFile(file, content, options) {
    yield* plans.writeFile.call(this, file, content, options, 'a');
  },
  *copyFile(from, to, mode = 0) {
    yield ['copyfile', pathOf(from), pathOf(to), mode & 1 ? 'wx' : 'w'];
  },
  *rename(from, to) {
    yield ['rename', pathOf(from), pathOf(to)];
  },
  *unlink(path) {
    yield ['unlink', pathOf(path)];
  },
  *rmdir(path, options) {
    if (options?.recursive) refuse('fs.rmdir with recursive');
    yield ['rmdir', pathOf(path)];
  },
  *mkdtemp(prefix) {
    noteUnlessPassedBack(Unvaried.TEMPORARY_NAME);
    const path = yield ['mkdtemp', `${pathOf(prefix)}${TEMPLATE}`];
    folderEndings.push(path.slice(-TEMPLATE.length));
    return path;
  },
  *mkdir(given, options) {
    const path = pathOf(given);
    try {
      yield ['mkdir', path];
      return options?.recursive ? path : undefined;
    } catch (/** @type {any} */ error) {
      if (options?.recursive && error.code === 'ENOENT' && paths.dirname(path) !== path) {
        /** @type {unknown} */
        const first = yield* plans.mkdir.call(this, paths.dirname(path), options);
        yield ['mkdir', path];
        return first;
      }
      if (
        options?.recursive &&
        error.code === 'EEXIST' &&
        new Stats(yield ['stat', path]).isDirectory()
      )
        return undefined;
      throw error;
    }
  },
  *readdir(given, options) {
    const path = pathOf(given);
    if (options?.recursive) refuse('fs.readdir with recursive');
    /** @type {[string, boolean][]} */
    const entries = yield ['scandir', path];
    return entries.map(([name, isFolder]) =>
      options?.withFileTypes ? new Dirent(name, path, isFolder) : name,
    );
  },
  *rm(given, { recursive = false, force = false } = {}) {
    const path = pathOf(given);
    try {
      if (new Stats(yield ['lstat', path]).isDirectory() && !recursive) {
        throw codedError(
          Error,
          'ERR_FS_EISDIR',
          `Path is a directory: rm returned EISDIR (is a directory) ${path}`,
        );
      }
    } catch (/** @type {any} */ error) {
      if (!force || error.code !== 'ENOENT') throw error;
    }
    try {
      yield* removeTree.call(this, path);
    } catch (/** @type {any} */ error) {
      if (error.code !== 'ENOENT') throw error;
    }
  },
};

module.exports = { optionsOf, pathOf, plans };

// The part of `process` that programs about the event loop use.

const { ask } = require('../../js/channel.js');
const clock = require('../../js/clock.js');
const { hooks, isReplaced, printWith, write } = require('../../js/console/console.js');
const { inspect } = require('../../js/console/format.js');
const { codedError } = require('../../js/errors.js');
const {
  BigInt,
  Error,
  Math,
  Number,
  Object,
  RangeError,
  Symbol,
  apply,
  define,
  install,
  isError,
} = require('../../../runtime/js/intrinsics.js');
const { callbackJob, describe, role, ticks } = require('../../../runtime/js/jobs.js');
const { refuseIfReplaced, reliesOn } = require('../../js/replacements.js');
const { elapsed } = require('../../js/readings.js');
const {
  JobKind,
  Stream,
  Unvaried,
  argv,
  env,
  path,
  host,
} = require('../../../runtime/js/settings.js');
const { refuse, unmodelled } = require('../../js/unmodelled.js');
const { defineUnvaried, noteUnvaried } = require('../../js/unvaried.js');
const { requireFunction, wrongType } = require('./arguments.js');
const { emit, methods, process } = require('./listeners.js');
const { platform } = require('./platform.js');

const PID = 4242;
const state = {
  /** @type {number | undefined} */
  exitCode: undefined,
  isExiting: false,
  hasWarned: false,
  /** The main module is waiting at a top-level await. */
  isMainUnsettled: false,
  /** The error on its way to the loop is a rejection of the main module. */
  isFromPromise: false,
};

/** @type {(callback: unknown, ...given: unknown[]) => void} */
function nextTick(callback, ...given) {
  const checked = requireFunction(callback);
  if (!state.isExiting) ticks.push(callbackJob(JobKind.TICK, checked, undefined, given));
}

/** The library's own. @type {typeof nextTick} */
function libraryTick(...given) {
  refuseIfReplaced('ticks');
  apply(nextTick, undefined, given);
}

/** @type {(warning: any, name?: unknown, code?: unknown) => void} */
function emitWarning(warning, name = 'Warning', code = undefined) {
  if (typeof name !== 'string' || typeof (code ?? '') !== 'string')
    refuse('process.emitWarning with options');
  if (typeof warning !== 'string' && !isError(warning))
    throw wrongType('warning', 'string or an instance of Error', warning);
  const error = isError(warning) ? warning : new Error(warning);
  if (error !== warning) error.name = name;
  if (error !== warning && code !== undefined) error.code = code;
  const report = () => {
    const flag = error.name === 'DeprecationWarning' ? 'deprecation' : 'warnings';
    const hint = state.hasWarned
      ? ''
      : `\n(Use \`node --trace-${flag} ...\` to show where the warning was created)`;
    state.hasWarned = true;
    const label = error.code ? `[${error.code}] ${error.name}` : error.name;
    const text = `(node:${PID}) ${label}: ${error.message}${hint}`;
    // The id in a warning counts only if the program's own code gets the text.
    const { output, original } = outputs[Stream.STDERR];
    if (isReplaced('error') || output.write !== original) noteUnvaried(Unvaried.PROCESS_ID);
    if (isReplaced('error')) printWith('error', [text]);
    else hooks.write(Stream.STDERR, `${text}\n`);
    refuseIfReplaced('processEvents');
    emit('warning', [error]);
  };
  libraryTick(describe(report, role(undefined, 'print warning')));
}

/** The library's own. @type {typeof emitWarning} */
function libraryWarning(...given) {
  refuseIfReplaced('warnings');
  apply(emitWarning, undefined, given);
}
hooks.warn = libraryWarning;

/** @param {[number, number]} [earlier] */
function hrtime(earlier) {
  const nanoseconds = Math.round(elapsed() * 1e6) - (earlier ? earlier[0] * 1e9 + earlier[1] : 0);
  const seconds = Math.floor(nanoseconds / 1e9);
  return [seconds, nanoseconds - seconds * 1e9];
}
hrtime.bigint = () => BigInt(Math.round(elapsed() * 1e6));

/** @type {Record<number, { output: any, original: Function }>} */
const outputs = {};
const ignoreError = (/** @type {unknown} */ _error) => {};

/** The console calls `write` on the stream, which a program may replace to capture its output. */
hooks.write = (stream, text) => {
  const { output, original } = outputs[stream];
  refuseIfReplaced('ticks');
  if (output.write === original) return write(stream, text);
  try {
    output.write(text, ignoreError);
  } catch (error) {
    if (error instanceof RangeError && error.message === 'Maximum call stack size exceeded')
      throw error;
  }
};

/** @type {(name: string, stream: number) => object} */
function outputStream(name, stream) {
  const inherited = {
    /** @type {(text: unknown, ...rest: unknown[]) => boolean} */
    write(text, ...rest) {
      const callback = typeof rest.at(-1) === 'function' ? rest.pop() : undefined;
      const isPlain = typeof text === 'string' && rest.length === 0;
      write(
        stream,
        isPlain
          ? text
          : require('../../js/web/bytes.js').decode(
              require('./lib/buffer.js').charactersOf(text, rest[0], 'chunk'),
            ),
      );
      if (callback && callback !== ignoreError) libraryTick(callback, null);
      return true;
    },
  };
  const output = Object.assign(Object.create(inherited), { fd: stream });
  outputs[stream] = { output, original: inherited.write };
  unmodelled(
    output,
    `process.${name}.`,
    `_events _isStdio _write _writableState addListener clearLine closed columns cork cursorTo
    destroy destroyed emit end errored eventNames getMaxListeners listenerCount listeners moveCursor
    off on once pipe prependListener prependOnceListener rawListeners removeAllListeners
    removeListener rows setDefaultEncoding setMaxListeners uncork writable writableCorked
    writableEnded writableFinished writableHighWaterMark writableLength writableNeedDrain
    writableObjectMode`,
  );
  return output;
}

install(process, methods);
install(
  process,
  {
    title: 'node',
    version: `v${host.version}`,
    versions: { node: host.version },
    get arch() {
      return ask('perform', 'machine', [])[1].arch;
    },
    get platform() {
      return platform();
    },
    release: { name: 'node' },
    argv: ['node', path, ...argv],
    execArgv: [],
    env,
    cwd: () => ask('perform', 'machine', [])[1].cwd,
    stdout: outputStream('stdout', Stream.STDOUT),
    stderr: outputStream('stderr', Stream.STDERR),
    nextTick,
    emitWarning,
    hrtime,
    uptime: () => elapsed() / 1000,

    get exitCode() {
      return state.exitCode;
    },

    set exitCode(/** @type {any} */ given) {
      const code =
        typeof given === 'string' && given !== '' && Number.isInteger(+given)
          ? +given
          : (given ?? undefined);
      if (code !== undefined && typeof code !== 'number') throw wrongType('code', 'number', given);
      if (code !== undefined && !Number.isInteger(code)) {
        const message = `The value of "code" is out of range. It must be an integer. Received ${inspect(code)}`;
        throw codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
      }
      state.exitCode = code;
    },

    /** @param {unknown} code */
    exit(code) {
      if (code !== undefined) process.exitCode = code;
      if (!state.isExiting) {
        state.isExiting = true;
        refuseIfReplaced('processEvents');
        emit('exit', [state.exitCode ?? 0]);
      }
      clock.now();
      ask('exit', state.exitCode ?? 0);
    },
  },
  true,
);
defineUnvaried(process, 'pid', PID, Unvaried.PROCESS_ID);
defineUnvaried(process, 'version', `v${host.version}`, Unvaried.NODE_RELEASE);
defineUnvaried(process.versions, 'node', host.version, Unvaried.NODE_RELEASE);
define(process, Symbol.toStringTag, 'process');
unmodelled(
  process,
  'process.',
  `_getActiveHandles _getActiveRequests _rawDebug _tickCallback abort
  allowedNodeEnvironmentFlags argv0 availableMemory binding chdir config constrainedMemory cpuUsage
  debugPort dlopen eventNames execPath execve features finalization getActiveResourcesInfo
  getBuiltinModule getMaxListeners getegid geteuid getgid getgroups getuid
  hasUncaughtExceptionCaptureCallback initgroups kill loadEnvFile mainModule memoryUsage moduleLoadList
  openStdin ppid rawListeners reallyExit ref report resourceUsage setMaxListeners
  setSourceMapsEnabled setUncaughtExceptionCaptureCallback setegid seteuid setgid setgroups setuid
  sourceMapsEnabled stdin threadCpuUsage umask unref _debugEnd _debugProcess _events _eventsCount
  _exiting _fatalException _kill _linkedBinding _maxListeners _preload_modules
  _startProfilerIdleNotifier _stopProfilerIdleNotifier domain`,
);
unmodelled(process.release, 'process.release.', 'headersUrl lts sourceUrl');
unmodelled(process.versions, 'process.versions.', 'icu modules napi openssl unicode uv v8 zlib');

reliesOn('ticks', process, 'process', 'nextTick');
reliesOn('timing', process, 'process', 'hrtime');
reliesOn('warnings', process, 'process', 'emitWarning');
reliesOn('processEvents', process, 'process', 'emit');

module.exports = { emitWarning: libraryWarning, nextTick: libraryTick, process, state };

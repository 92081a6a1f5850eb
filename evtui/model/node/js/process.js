// The part of `process` that programs about the event loop use.

const { ask } = require('../../js/channel.js');
const clock = require('../../js/clock.js');
const { hooks, write } = require('../../js/console/console.js');
const { inspect } = require('../../js/console/format.js');
const { codedError } = require('../../js/errors.js');
const {
  BigInt,
  Error,
  Math,
  Number,
  RangeError,
  Symbol,
  define,
  install,
  isError,
} = require('../../../runtime/js/intrinsics.js');
const { callbackJob, describe, role, ticks } = require('../../../runtime/js/jobs.js');
const { elapsed } = require('../../js/readings.js');
const { JobKind, Stream, argv, env, path, host } = require('../../../runtime/js/settings.js');
const { refuse, unmodelled } = require('../../js/unmodelled.js');
const { requireFunction, wrongType } = require('./arguments.js');
const { emit, methods, process } = require('./listeners.js');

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

/** @type {(warning: any, name?: unknown) => void} */
function emitWarning(warning, name = 'Warning') {
  if (typeof name !== 'string') refuse('process.emitWarning with options');
  const error = isError(warning) ? warning : new Error(warning);
  if (error !== warning) error.name = name;
  const report = () => {
    const hint = state.hasWarned
      ? ''
      : '(Use `node --trace-warnings ...` to show where the warning was created)\n';
    state.hasWarned = true;
    write(Stream.STDERR, `(node:${PID}) ${error.name}: ${error.message}\n${hint}`);
    emit('warning', [error]);
  };
  nextTick(describe(report, role(undefined, 'print warning')));
}
hooks.warn = emitWarning;

/** @param {[number, number]} [earlier] */
function hrtime(earlier) {
  const nanoseconds = Math.round(elapsed() * 1e6) - (earlier ? earlier[0] * 1e9 + earlier[1] : 0);
  const seconds = Math.floor(nanoseconds / 1e9);
  return [seconds, nanoseconds - seconds * 1e9];
}
hrtime.bigint = () => BigInt(Math.round(elapsed() * 1e6));

/** @type {(name: string, stream: number) => object} */
function outputStream(name, stream) {
  const output = {
    fd: stream,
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
      if (callback) nextTick(callback, null);
      return true;
    },
  };
  unmodelled(
    output,
    `process.${name}.`,
    `addListener clearLine columns cork cursorTo destroy emit end
    moveCursor off on once pipe removeListener rows uncork writable writableLength`,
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
    platform: 'linux',
    pid: PID,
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
        emit('exit', [state.exitCode ?? 0]);
      }
      clock.now();
      ask('exit', state.exitCode ?? 0);
    },
  },
  true,
);
define(process, Symbol.toStringTag, 'process');
unmodelled(
  process,
  'process.',
  `_getActiveHandles _getActiveRequests _rawDebug _tickCallback abort
  allowedNodeEnvironmentFlags arch argv0 availableMemory binding chdir config constrainedMemory cpuUsage
  debugPort dlopen eventNames execPath execve features finalization getActiveResourcesInfo
  getBuiltinModule getMaxListeners getegid geteuid getgid getgroups getuid
  hasUncaughtExceptionCaptureCallback initgroups kill loadEnvFile mainModule memoryUsage moduleLoadList
  openStdin ppid rawListeners reallyExit ref release report resourceUsage setMaxListeners
  setSourceMapsEnabled setUncaughtExceptionCaptureCallback setegid seteuid setgid setgroups setuid
  sourceMapsEnabled stdin threadCpuUsage umask unref`,
);

module.exports = { emitWarning, nextTick, process, state };

// NODE_OPTIONS has each process and worker of a live run load this, which starts the recorder.
// It stays in the package, since a daemon can outlive the run's folder. It must parse on any Node.

/* global process, __filename */
(function () {
  const fs = require('fs');
  const isMain = !!process.env.EVTUI_MAIN;
  const PACKAGE_MANAGER = /(^|[/\\])(npm|npx|yarn|pnpm|pnpx|corepack)(-cli|-[\d.]+)?(\.c?js)?$/;
  const TOO_OLD = 97;

  const isNew = parseInt(process.versions.node) >= 20;
  const threads = isNew && require('worker_threads');
  const folder = process.env.EVTUI_RECORDING || (threads && threads.getEnvironmentData('evtui'));
  if (typeof $evtui_recorder !== 'undefined') return; // It has been named twice.
  if (process.env.EVTUI_IS_HELPER) return; // The `node` shim is reading an env file.
  if (!folder || !fs.existsSync(folder + '/runtime.js')) return;
  if (!isMain && PACKAGE_MANAGER.test(process.argv[1])) {
    // It is not recorded, but its scripts need the `node` shim, which has taken itself off PATH.
    process.env.PATH = folder + '/bin:' + process.env.PATH;
    return;
  }
  if (!threads || !('uvMetricsInfo' in require('perf_hooks').performance.nodeTiming)) {
    if (isMain) process.exit(TOO_OLD);
    fs.writeFileSync(folder + '/too-old', '');
    return;
  }
  const isLoaderThread =
    threads.isInternalThread || (threads.workerData && threads.workerData.lock);
  if (isLoaderThread && threads.isInternalThread !== false) return;

  // A Node that was started by its path, as Yarn does, has ignored its env file's NODE_OPTIONS.
  // It can start again with them, unless that would lose the channel to its parent.
  const hasOnlyOurOptions = /^--require "[^"]*"$/.test(process.env.NODE_OPTIONS);
  const hasEnvFile = process.execArgv.some((word) => word.startsWith('--env-file'));
  if (hasEnvFile && hasOnlyOurOptions && process.execve && threads.isMainThread && !process.send) {
    const options = require('./env-files.js').optionsInEnvFiles(process.execArgv, '', require);
    delete require.cache[require.resolve('./env-files.js')];
    if (options) {
      const words = [process.argv0].concat(process.execArgv, process.argv.slice(1));
      process.env.NODE_OPTIONS += ' ' + options;
      process.execve(process.execPath, words);
    }
  }

  globalThis.requireBuiltIn = require;
  require('vm').runInThisContext(fs.readFileSync(folder + '/runtime.js', 'utf8'));
  delete require.cache[__filename];
})();

// With no path, it stays out of coverage reports.
//# sourceURL=evtui-runtime

// The url module.

const { codedError } = require('../../../js/errors.js');
const { URL, URLSearchParams, percent } = require('../../../js/web/url.js');
const { isWindows } = require('../platform.js');
const { edge } = require('./members.js');
const paths = require('./path.js');

/** @type {Fn} */
function fileURLToPath(given, options = undefined) {
  const url = /** @type {any} */ (new URL(given));
  if (url.protocol !== 'file:')
    throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  const path = decodeURIComponent(url.pathname);
  if (!(options?.windows ?? isWindows())) return path;
  if (url.hostname) return `//${url.hostname}${path}`.replaceAll('/', '\\');
  if (!/^\/[a-z]:/i.test(path))
    throw codedError(TypeError, 'ERR_INVALID_FILE_URL_PATH', 'File URL path must be absolute');
  return path.slice(1).replaceAll('/', '\\');
}

/** @type {Fn} */
function pathToFileURL(file, options = undefined) {
  const hasDrives = options?.windows ?? isWindows();
  // A share's server becomes the URL's host, and a drive becomes the first name in its path.
  const path = hasDrives
    ? `/${paths.win32.resolve(file).replaceAll('\\', '/')}`.replace(/^\/{3}/, '')
    : paths.posix.resolve(file);
  const isFolder = (hasDrives ? /[\\/]$/ : /\/$/).test(file) && !path.endsWith('/');
  return new URL(`file://${path.replace(/[%#?\\\n\t]/g, percent)}${isFolder ? '/' : ''}`);
}

module.exports = edge({ URL, URLSearchParams, fileURLToPath, pathToFileURL }, 'url');

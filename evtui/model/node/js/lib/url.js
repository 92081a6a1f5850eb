// The url module.

const { codedError } = require('../../../js/errors.js');
const { URL, URLSearchParams, percent } = require('../../../js/web/url.js');
const { edge } = require('./members.js');
const path = require('./path.js');

/** @type {Fn} */
function fileURLToPath(given) {
  const url = /** @type {any} */ (new URL(given));
  if (url.protocol !== 'file:')
    throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  return decodeURIComponent(url.pathname);
}

/** @type {Fn} */
const pathToFileURL = (file) =>
  new URL(
    `file://${(path.resolve(file) + (/.\/$/.test(file) ? '/' : '')).replace(/[%#?\\\n\t]/g, percent)}`,
  );

module.exports = edge({ URL, URLSearchParams, fileURLToPath, pathToFileURL }, 'url');

// How far the page has loaded.

const page = {
  readyState: 'loading',
  /** How many nodes its HTML has. A snippet has none. */
  rows: 0,
  /** @type {number | null} */
  currentScript: null,
  /** Set once the DOM has been loaded, which a snippet may never need. @type {any} */
  document: null,
};

module.exports = { page };

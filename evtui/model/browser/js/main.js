// Turns a bare V8 into a browser.

const engine = require('../../js/engine.js');

require('./window.js');

module.exports = engine.start();

// Turns a bare V8 into Node.

const engine = require('../../js/engine.js');

require('./globals.js');

module.exports = engine.start();

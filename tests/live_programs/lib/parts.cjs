exports.parts = [typeof require.cache, typeof require.extensions, typeof require.resolve.paths];
exports.viaModule = () => require('./first.mjs').answer();

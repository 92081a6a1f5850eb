// The shape of `navigator`, which each host fills with its own values.

/** @param {Record<string, unknown>} values */
function navigatorWith(values) {
  class Navigator {}
  for (const [name, value] of Object.entries({ language: 'en-US', ...values })) {
    const getter = { get: () => value, enumerable: true, configurable: true };
    Object.defineProperty(Navigator.prototype, name, getter);
  }
  return new Navigator();
}

module.exports = { navigatorWith };

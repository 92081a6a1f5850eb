// The shape of `navigator`, which each host fills with its own values.

const { Unvaried } = require('../../../runtime/js/settings.js');
const { noteUnvaried } = require('../unvaried.js');

/**
 * @param {Record<string, unknown>} values
 * @param {string[]} madeUp The names of those that depend on the user's device.
 */
function navigatorWith(values, madeUp) {
  class Navigator {}
  for (const [name, value] of Object.entries({ language: 'en-US', ...values })) {
    const get = () => {
      if (madeUp.includes(name)) noteUnvaried(Unvaried.DEVICE);
      return value;
    };
    Object.defineProperty(Navigator.prototype, name, { get, enumerable: true, configurable: true });
  }
  return new Navigator();
}

module.exports = { navigatorWith };

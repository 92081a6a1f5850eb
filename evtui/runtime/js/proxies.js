// Remembers each proxy's target, so that printing one springs none of its traps.

const { Proxy, Reflect, WeakMap, global, install } = require('./intrinsics.js');

/** @type {WeakMap<object, object>} */
const targets = new WeakMap();
const { revocable } = Proxy;

global.Proxy = new Proxy(
  Proxy,
  /** @type {ProxyHandler<any>} */ ({
    __proto__: null,
    construct(_, given) {
      const proxy = Reflect.construct(Proxy, given);
      targets.set(proxy, given[0]);
      return proxy;
    },
  }),
);

install(Proxy, {
  /** @type {(target: object, handler: object) => object} */
  revocable(target, handler) {
    const pair = revocable(target, handler);
    targets.set(pair.proxy, target);
    return pair;
  },
});

/**
 * @param {object} value
 * @returns {any}
 */
function unwrap(value) {
  const target = targets.get(value);
  return target ? unwrap(target) : value;
}

module.exports = { unwrap };

// Hides the recorder's changes to text nodes from the page's mutation observers, while it loads.
//
// Observing a node again replaces the options, and keeps the observer's order and its records.

const { Map, apply, global, isObject, uncurry } = require('../../../runtime/js/intrinsics.js');
const { intercept } = require('./intercept.js');

const { MutationObserver, document } = global;
const observe = uncurry(MutationObserver.prototype.observe);
const WITHOUT_TEXT = { __proto__: null, childList: true };

/** The options for each observer and node. @type {Map<object, Map<object, object>>} */
const observations = new Map();

/** @param {() => void} change */
function unobserved(change) {
  observations.forEach((nodes, observer) =>
    nodes.forEach((_, node) => observe(observer, node, WITHOUT_TEXT)),
  );
  change();
  observations.forEach((nodes, observer) =>
    nodes.forEach((options, node) => observe(observer, node, options)),
  );
}

/** The page may change its object later. @param {any} options */
function copyOf(options) {
  const { attributeFilter, attributeOldValue, attributes } = options;
  const { characterData, characterDataOldValue, childList, subtree } = options;
  return {
    __proto__: null,
    attributeFilter: attributeFilter && [...attributeFilter],
    ...{ attributeOldValue, attributes, characterData, characterDataOldValue, childList, subtree },
  };
}

function start() {
  intercept(MutationObserver.prototype, 'observe', (original, self, given) => {
    if (document.readyState !== 'loading' || !isObject(given[1]))
      return apply(original, self, given);
    const options = copyOf(given[1]);
    apply(original, self, [given[0], options]);
    observations.set(self, (observations.get(self) ?? new Map()).set(given[0], options));
  });
  intercept(MutationObserver.prototype, 'disconnect', (original, self, given) => {
    observations.delete(self);
    return apply(original, self, given);
  });
}

module.exports = { start, unobserved };

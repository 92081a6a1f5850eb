// DOMException.

const LEGACY_CODES = {
  __proto__: null,
  IndexSizeError: 1,
  HierarchyRequestError: 3,
  InvalidCharacterError: 5,
  NotFoundError: 8,
  NotSupportedError: 9,
  InvalidStateError: 11,
  SyntaxError: 12,
  InvalidAccessError: 15,
  NetworkError: 19,
  AbortError: 20,
  TimeoutError: 23,
  DataCloneError: 25,
};

class DOMException extends Error {
  #name;

  /** @param {any} name */
  constructor(message = '', name = 'Error') {
    super(message);
    this.#name = name.name ?? name;
  }

  get name() {
    return this.#name;
  }

  get code() {
    return Reflect.get(LEGACY_CODES, this.#name) ?? 0;
  }
}

module.exports = { DOMException };

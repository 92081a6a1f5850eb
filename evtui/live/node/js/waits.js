// Some awaits are on a promise that the trace does not have: that of a `for await`, a thenable's,
// or one that a package made out of sight. A row stands in for it until the call goes on.

const { isObject } = require('../../../runtime/js/intrinsics.js');
const { member } = require('../../../runtime/js/paths.js');
const { JobKind, Maker, live } = require('../../../runtime/js/settings.js');
const { NONE, currentSite } = require('../../../runtime/js/stack.js');
const { addPromise, addSettlement, addWait } = require('../../../runtime/js/tables.js');
const promises = require('./promises.js');
const { Tag } = require('../../js/entries.js');

/** @param {unknown} value */
function isUntraced(value) {
  if (!isObject(value)) return false;
  const known = Tag.of(value);
  if (known?.isSettled || known?.id > NONE) return false;
  return typeof member(value, 'then').value === 'function';
}

/**
 * @template {new (...given: any[]) => InstanceType<typeof promises.Activation>} T
 * @param {T} Base
 */
const withStandIns = (Base) =>
  class extends Base {
    standIn = NONE;

    /** @param {any[]} given */
    constructor(...given) {
      super(...given);
      // When Node or a package makes the call, its promise has no row, and the newest is another's.
      if (this.depthBelow === 0 && !live.showsInternals) this.owner = NONE;
    }

    /** @param {number} site */
    waitAt(site) {
      this.standIn = addPromise(Maker.STATEMENT, site, site);
      addWait(this.standIn, JobKind.AWAIT, site, this.owner);
    }

    /** @type {(value: unknown, site: number) => unknown} */
    pause(value, site) {
      if (isUntraced(value)) this.waitAt(site);
      return super.pause(value, site);
    }

    /** @type {(value: any, spelling: string, site?: number) => unknown} */
    iterate(value, spelling, site = currentSite()) {
      super.iterate(value, spelling);
      this.waitAt(site);
      return value;
    }

    /** A lap of a `for await` has ended. @param {number} site */
    endLap(site) {
      this.away();
      this.waitAt(site);
    }

    /** @type {(value?: unknown, site?: number) => unknown} */
    back(value, site) {
      if (this.standIn > NONE) addSettlement(this.standIn);
      this.standIn = NONE;
      return super.back(value, site);
    }
  };

module.exports = {
  Activation: withStandIns(promises.Activation),
  ModuleActivation: withStandIns(promises.ModuleActivation),
};

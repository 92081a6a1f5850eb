// One call of an async function or a generator, which leaves the stack and comes back.

const { isNoted, note } = require('../../../runtime/js/happenings.js');
const { nativeThen } = require('../../../runtime/js/intrinsics.js');
const probes = require('../../../runtime/js/probes.js');
const { Happening, JobKind, Queue } = require('../../../runtime/js/settings.js');
const { GeneratorCall, NONE, origin, siteAt } = require('../../../runtime/js/stack.js');
const { Entry, turn } = require('../../js/entries.js');
const { requireIterable } = require('../../js/iterables.js');
const { markers } = require('./markers.js');
const {
  followed,
  isPlainPromise,
  Wait,
  mayBeThenable,
  noteWait,
  placeReaction,
} = require('./promises.js');
const { announce, close, markHere, open, openUnseen, placeMicrotask } = require('./turns.js');

/** @typedef {InstanceType<typeof Entry>} Waiting */

class Activation extends GeneratorCall {
  /** The job that will resume it. @type {Waiting | null} */
  resumer = null;
  /** Whether it is known already when that was queued. */
  isPlaced = false;
  markersRan = 0;
  /** The turn that ends when it leaves the stack. @type {Waiting | null} */
  ownTurn = null;

  /** @param {number} site */
  expectResumer(site) {
    const from = origin(site);
    const entry = (this.resumer = new Entry(JobKind.AWAIT, Queue.MICROTASKS, '', from));
    entry.owner = from;
    entry.isShown = true;
    this.isPlaced = false;
    this.markersRan = markers.ran;
    return entry;
  }

  /** @type {(value: any, site: number) => unknown} */
  pause(value, site) {
    const entry = this.expectResumer(site);
    if (isPlainPromise(value)) {
      // A reaction of ours, just ahead of the await's own, tells how and when the promise settled.
      const promise = followed(value);
      const standIn = (/** @type {boolean} */ isRejected) => () => {
        placeReaction(entry, promise, isRejected, Wait.MARKED);
        this.isPlaced = true;
      };
      markHere(entry);
      nativeThen(value, standIn(false), standIn(true));
      markHere();
      noteWait(promise, JobKind.AWAIT, site);
    } else {
      markHere();
      this.isPlaced = !mayBeThenable(value);
      if (this.isPlaced)
        entry.causedBy(undefined, { wasPending: false, isRejected: false, byReturn: false });
    }
    if (isNoted()) note(Happening.PAUSED, { site });
    return this.leave(value);
  }

  /** Begin a `for await`, whose iterator is then called with this off the stack. @type {Fn} */
  iterate(value, spelling, site) {
    requireIterable(value, spelling);
    this.endLap(site);
    return value;
  }

  /** @param {number} site */
  endLap(site) {
    this.back();
    this.expectResumer(site);
    markHere();
    super.away();
  }

  /** @param {unknown} [value] */
  leave(value) {
    super.away();
    if (probes.depth === 0 && turn.entry && turn.entry === this.ownTurn) close();
    return value;
  }

  /** An await that throws is seen first by the probe at the end of its function. @param {unknown} [value] */
  away(value) {
    if (this.resumer) this.back();
    return this.depthBelow === NONE ? value : this.leave(value);
  }

  /** @param {unknown} [value] */
  back(value) {
    if (this.depthBelow !== NONE) return value;
    const { resumer } = this;
    // Leaving a `for await` need not pause, and then no marker has had a turn.
    if (resumer && markers.ran > this.markersRan) {
      this.ownTurn = resumer;
      open(this.isPlaced ? resumer : placeMicrotask(resumer));
    } else if (!turn.entry) openUnseen(this.fn);
    else if (!turn.isAnnounced) announce(this.fn);
    super.back();
    if (resumer) {
      siteAt[probes.depth] = resumer.from.site;
      this.resumer = null;
    }
    return value;
  }
}

module.exports = { Activation };

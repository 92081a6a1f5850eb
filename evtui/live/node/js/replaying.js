// Under `--schedule`: a held callback stays in its queue, and runs as itself once it is let go.

const { observer } = require('../../holds/js/holding.js');
const { context } = require('../../holds/js/origins.js');
const watching = require('../../holds/js/watching.js');
const { Mark, Stage, late } = require('../../../runtime/js/settings.js');
const { NONE } = require('../../../runtime/js/stack.js');
const { addMark, nextStep } = require('../../../runtime/js/tables.js');
const { rawCallSites } = require('./call-sites.js');
const clock = require('./clock.js');
const phases = require('./phases.js');
const { state } = require('./sending.js');
const { Tag, turn } = require('../../js/entries.js');
const { close, open } = require('./turns.js');

/** @param {() => void} work */
function postponed(work) {
  const { entry } = turn;
  if (!entry || turn.isAnnounced) return work;
  if (!entry.job) entry.note = late.heldNote;
  if (!entry.isWaiting) entry.join(clock.now());
  turn.entry = null;
  return () => {
    phases.arrive(Stage.POLL);
    open(entry);
    work();
    close();
  };
}

function start() {
  context.callSites = rawCallSites;
  observer.postponed = postponed;
  observer.onHold = () => addMark(nextStep(), Mark.HELD, NONE, NONE);
  observer.onPlanned = (request) => {
    const entry = Tag.of(request);
    if (entry) entry.note = late.heldNote;
  };
  observer.state = state;
  watching.start();
}

module.exports = { start };

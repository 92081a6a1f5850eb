// Decides when to send the trace: after each callback, except in a burst of them.

const clock = require('./clock.js');
const { flush } = require('./channel.js');
const { load } = require('./node.js');

const SENDS_PER_PERIOD = 200;
const PERIOD_MS = 100;
/** In a burst, each send would cost more than the callback that it tells of. */
const BETWEEN_SENDS_IN_A_BURST_MS = 10;
const { setTimeout } = load('timers');
const state = { isOurOwnWork: false, isEnding: false };
let [periodEnds, sends, sentAt, isBurst, isTimerSet] = [0, 0, 0, false, false];

function sendLater() {
  isTimerSet = state.isOurOwnWork = true;
  const send = () => {
    isTimerSet = false;
    flush();
  };
  setTimeout(send, PERIOD_MS).unref();
  state.isOurOwnWork = false;
}

function sendSoon() {
  const now = clock.now();
  if (now > periodEnds) {
    isBurst = sends > SENDS_PER_PERIOD && now < periodEnds + PERIOD_MS;
    periodEnds = now + PERIOD_MS;
    sends = 0;
  }
  if (++sends > SENDS_PER_PERIOD) isBurst = true;
  if (!isBurst || state.isEnding || now - sentAt >= BETWEEN_SENDS_IN_A_BURST_MS) {
    sentAt = now;
    flush();
  } else if (!isTimerSet) sendLater();
}

module.exports = { sendSoon, state };

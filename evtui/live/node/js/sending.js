// Decides when to send the trace: after each callback, except in a burst of them.

const clock = require('./clock.js');
const { flush } = require('./channel.js');
const { load } = require('./node.js');

const SENDS_PER_PERIOD = 200;
const PERIOD_MS = 100;
/** In a burst, each send would cost more than the callback that it tells of. */
const BETWEEN_SENDS_IN_A_BURST_MS = 10;
const { setTimeout } = load('timers');
const state = {
  isOurOwnWork: false,
  isEnding: false,
  isBurst: false,
  willSend: false,
  beforeBurstSend() {},
};
let [periodEnds, sends, sentAt] = [0, 0, 0];

function sendLater() {
  state.willSend = state.isOurOwnWork = true;
  const send = () => {
    state.willSend = false;
    state.beforeBurstSend();
    flush();
  };
  setTimeout(send, PERIOD_MS).unref();
  state.isOurOwnWork = false;
}

function sendSoon() {
  const now = clock.now();
  if (now > periodEnds) {
    state.isBurst = sends > SENDS_PER_PERIOD && now < periodEnds + PERIOD_MS;
    periodEnds = now + PERIOD_MS;
    sends = 0;
  }
  if (++sends > SENDS_PER_PERIOD) state.isBurst = true;
  if (!state.isBurst || state.isEnding || now - sentAt >= BETWEEN_SENDS_IN_A_BURST_MS) {
    sentAt = now;
    if (state.isBurst) state.beforeBurstSend();
    flush();
  } else if (!state.willSend) sendLater();
}

module.exports = { sendSoon, state };

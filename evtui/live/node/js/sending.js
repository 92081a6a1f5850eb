// Decides when to send the trace: after each callback, except in a burst of them.

const clock = require('./clock.js');
const { flush } = require('./channel.js');
const { load } = require('./node.js');

const SENDS_PER_PERIOD = 200;
const PERIOD_MS = 100;
const { setTimeout } = load('timers');
const state = { isOurOwnWork: false, isEnding: false };
let [periodEnds, sends, isTimerSet] = [0, 0, false];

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
    periodEnds = now + PERIOD_MS;
    sends = 0;
  }
  if (++sends <= SENDS_PER_PERIOD || state.isEnding) flush();
  else if (!isTimerSet) sendLater();
}

module.exports = { sendSoon, state };

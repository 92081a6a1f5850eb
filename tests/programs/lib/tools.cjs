// Makes the iteration and the microtask turn of each event part of the output.
let turns = 0;

exports.turn = () => performance.nodeTiming.uvMetricsInfo.loopCount;
exports.say = (text) => console.log(exports.turn(), text);
exports.tell = (text) => console.log(`turn ${turns}:`, text);

/** Start counting turns of the microtask queue. */
exports.count = () => {
  const next = () => ++turns < 30 && Promise.resolve().then(next);
  turns = 0;
  Promise.resolve().then(next);
};

exports.watch = (name, emitter, events = 'connect data end finish error close') => {
  for (const event of events.split(' ')) {
    const detail = (value) => (event === 'data' ? ` ${value}` : event === 'error' ? ` ${value.code ?? value.message}` : '');
    emitter.on(event, (value) => exports.say(`${name} ${event}${detail(value)}`));
  }
  return emitter;
};

// Open, write, fsync and close: one trip through poll each.
let trips = 0;
let isWritten = false;
function turn() {
  if (isWritten) return console.log(trips);
  trips++;
  for (const start = Date.now(); Date.now() - start < 100; );
  setImmediate(turn);
}
require('fs').writeFile('out.txt', 'x', { flush: true }, () => (isWritten = true));
turn();

// Long work can let others in.
// Each slice queues the next as a timer, so
// the other timer runs in between. Press l.
setTimeout(function other() {
  console.log('another timer');
}, 0);
let slices = 0;
function slice() {
  console.log('slice', ++slices);
  if (slices < 3) setTimeout(slice, 0);
}
slice();

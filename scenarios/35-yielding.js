// Work in slices
// Each slice sets a timer for the next.
// Where does the other timer fit? Try l.
setTimeout(function other() {
  console.log('another timer');
}, 0);
let slices = 0;
function slice() {
  console.log('slice', ++slices);
  if (slices < 3) setTimeout(slice, 0);
}
slice();

// The model does not act on `autofocus`, which a browser does in some later frame. So on a page that
// has it, whatever tells the program of the focus is a made-up value.

const { Unvaried } = require('../../../../runtime/js/settings.js');
const { noteUnvaried } = require('../../../js/unvaried.js');
const { watchers } = require('./tree.js');

const FOCUS_EVENTS = ['focus', 'focusin', 'blur', 'focusout'];
let hasAutofocus = false;
let isListening = false;

/** The program asks which element has the focus. */
function noteFocusRead() {
  if (hasAutofocus) noteUnvaried(Unvaried.AUTOFOCUS);
}

/** @param {string} type */
function noteListener(type) {
  isListening ||= FOCUS_EVENTS.includes(type);
  if (isListening) noteFocusRead();
}

watchers.connected.push((item) => {
  hasAutofocus ||= item.has('autofocus');
  if (isListening) noteFocusRead();
});

module.exports = { noteFocusRead, noteListener };

// The classes of event that a mouse, a keyboard or a form fires.

const { Reflect } = require('../../../../runtime/js/intrinsics.js');
const { refuse, unmodelled } = require('../../../js/unmodelled.js');
const { Event, eventClass, stateOf } = require('../../../js/web/event.js');
const { MEMBERS } = require('./chromium-members.js');

const MODIFIERS = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };
const PLACE = { clientX: 0, clientY: 0, screenX: 0, screenY: 0 };

const UIEvent = eventClass('UIEvent', Event, { view: null, detail: 0, which: 0 });
const MouseEvent = eventClass('MouseEvent', UIEvent, {
  ...MODIFIERS,
  ...PLACE,
  button: 0,
  buttons: 0,
  relatedTarget: null,
});
const KeyboardEvent = eventClass('KeyboardEvent', UIEvent, {
  ...MODIFIERS,
  key: '',
  code: '',
  keyCode: 0,
  charCode: 0,
  location: 0,
  repeat: false,
  isComposing: false,
});

// Where a real pointer is depends on layout.
for (const name of Object.keys(PLACE)) {
  Reflect.defineProperty(MouseEvent.prototype, name, {
    get() {
      return stateOf(this).isTrusted ? refuse(`a real click's ${name}`) : stateOf(this)[name];
    },
  });
}
unmodelled(MouseEvent.prototype, 'MouseEvent.', MEMBERS.MouseEvent, false);
unmodelled(KeyboardEvent.prototype, 'KeyboardEvent.', 'getModifierState initKeyboardEvent');

module.exports = {
  FocusEvent: eventClass('FocusEvent', UIEvent, { relatedTarget: null }),
  InputEvent: eventClass('InputEvent', UIEvent, { data: null, inputType: '', isComposing: false }),
  KeyboardEvent,
  MouseEvent,
  PointerEvent: eventClass('PointerEvent', MouseEvent, {
    pointerId: 0,
    pointerType: '',
    isPrimary: false,
  }),
  SubmitEvent: eventClass('SubmitEvent', Event, { submitter: null }),
  UIEvent,
};

const target = new EventTarget();
process.on('uncaughtException', (e) => console.log('uncaught', e));
target.addEventListener('x', (e) => { console.log(e.detail, e.target === target); e.preventDefault(); throw 'boom'; }, { once: true });
target.addEventListener('x', { handleEvent(e) { console.log('second'); e.stopImmediatePropagation(); } });
target.addEventListener('x', () => console.log('never'));
console.log(target.dispatchEvent(new CustomEvent('x', { detail: 1, cancelable: true })), target.dispatchEvent(new Event('x')));

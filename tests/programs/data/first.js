console.log('first', document.readyState);
Promise.resolve().then(() => console.log('first microtask'));

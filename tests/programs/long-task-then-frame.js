setTimeout(() => {
  setTimeout(() => console.log('timer'));
  requestAnimationFrame(() => console.log('frame'));
  requestIdleCallback(() => console.log('idle'));
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => console.log('message');
  port2.postMessage(0);
  const start = Date.now();
  while (Date.now() - start < 130);
}, 50);

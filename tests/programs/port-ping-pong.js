const { say, watch } = require('./lib/tools.cjs');
const { port1, port2 } = new MessageChannel();
port1.on('message', (n) => { say(`one ${n}`); n < 4 ? port1.postMessage(n + 1) : port1.close(); });
port2.onmessage = ({ data }) => { say(`two ${data}`); port2.postMessage(data + 1); };
watch('one', port1, 'close'); watch('two', port2, 'close');
port1.postMessage(0);

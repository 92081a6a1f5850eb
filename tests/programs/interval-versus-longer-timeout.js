let beats = 0;
const id = setInterval(() => console.log('beat', ++beats), 10);
setTimeout(() => { clearInterval(id); console.log('stop'); }, 35);

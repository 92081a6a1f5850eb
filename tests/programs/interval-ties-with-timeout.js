let beats = 0;
const id = setInterval(() => console.log('beat', ++beats), 100);
setTimeout(() => { clearInterval(id); console.log('stop'); }, 300);

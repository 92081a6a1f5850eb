console.log('second', document.readyState);

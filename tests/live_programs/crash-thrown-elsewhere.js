const error = Object.assign(new Error('made here', { cause: new TypeError('inner') }), { id: 7 });
process.on('exit', (code) => console.error('exit', code));
setTimeout(() => {
	if (error) { throw error; }
});

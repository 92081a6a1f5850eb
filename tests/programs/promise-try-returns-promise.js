// The hosts differ: only Node wraps the promise that the callback returns.
Promise.try(async () => {}).then(() => console.log('try'));
Promise.resolve().then(() => console.log(1)).then(() => console.log(2)).then(() => console.log(3));

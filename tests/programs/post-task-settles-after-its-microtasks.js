const chain = (name) => Promise.resolve().then(() => console.log(name, 1)).then(() => console.log(name, 2)).then(() => console.log(name, 3));
scheduler.postTask(() => void chain('returns')).then(() => console.log('fulfilled'));
scheduler.postTask(() => { chain('throws'); throw 1; }).catch(() => console.log('rejected'));
scheduler.postTask(async () => void chain('async')).then(() => console.log('adopted'));
const stop = new AbortController();
scheduler.postTask(() => queueMicrotask(() => stop.abort()), { signal: stop.signal }).then(() => console.log('kept'), () => console.log('aborted'));

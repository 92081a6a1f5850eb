const load = async () => { await 0; null.x; };
const both = [await 1, await load()];

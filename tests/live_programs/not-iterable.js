const get = async () => ({});
const say = (error) => console.log(error.stack.split('\n', 2));
(async () => [...await get()])().catch(say);
(async () => { for (const row of await get()); })().catch(say);
(async () => { const stream = {}; for await (const chunk of stream); })().catch(say);
(async () => { for await (const chunk of get()); })().catch(say);
(async () => { const { a } = await null; })().catch(say);
(async () => (await get()).missing())().catch(say);

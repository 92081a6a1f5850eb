(async () => {
  const missing = await fetch('data/absent.json');
  console.log(missing.status, missing.ok);
  const script = await fetch('./data/second.js?x=1');
  console.log((await script.clone().text()).length, script.bodyUsed);
  await script.json().catch((error) => console.log(error.name));
  await script.text().catch((error) => console.log(error.message));
  await fetch('data/second.js', { signal: AbortSignal.abort() }).catch((error) => console.log(error.name));
  const response = new Response('{"a":1}');
  setTimeout(() => console.log('timer'));
  console.log((await response.json()).a);
})();

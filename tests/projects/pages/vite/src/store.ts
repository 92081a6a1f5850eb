export interface Counter {
  clicks: number;
}

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export async function save(counter: Counter): Promise<void> {
  await sleep(5);
  console.log('saved', counter.clicks);
}

import(import.meta.url).then(() => console.log('imported'));
let turns = Promise.resolve();
for (let n = 1; n <= 12; n++) turns = turns.then(() => console.log(n));

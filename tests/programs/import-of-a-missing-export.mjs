import { writeFileSync } from 'node:fs';

writeFileSync('wants-too-much.mjs', "import { nothing } from 'node:fs';");
import(`${process.cwd()}/wants-too-much.mjs`).catch((error) => console.log(error.name));
let turns = Promise.resolve();
for (let n = 1; n <= 12; n++) turns = turns.then(() => console.log(n));

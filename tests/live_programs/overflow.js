// The stack runs out inside the recorder too, while it writes and sends rows.
function down(n) { const list = [n]; return down(n + 1) + list.length; }
async function later() { await later(); }
for (let i = 0; i < 3; i++) {
  try { down(0); } catch (error) { console.log(error.name); }
}
setTimeout(() => console.log('alive'));

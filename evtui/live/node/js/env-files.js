// Reads the NODE_OPTIONS that Node would take from its `--env-file` arguments. Node ignores them
// when that variable is set, and the recorder sets it. The `node` shim loads this file on its own,
// so it requires nothing.

const ENV_FILE = /^--env-file(?:-if-exists)?(?:=(.*))?$/s;

/**
 * The last file that sets the variable decides. The result is empty if none does.
 * @param {string[]} words Node's arguments. Node looks for env files even after the script's name.
 * @param {string} folder The working folder of that Node, if it is not ours.
 * @param {(name: string) => any} load Gives one of Node's own modules.
 */
function optionsInEnvFiles(words, folder, load) {
  let options = '';
  for (let i = 0; i < words.length && words[i] !== '--'; i++) {
    const found = ENV_FILE.exec(words[i]);
    if (!found) continue;
    try {
      const path = load('path').resolve(folder, found[1] ?? words[i + 1]);
      // Reading a pipe here would leave nothing for Node to read.
      if (!load('fs').statSync(path).isFile()) continue;
      options =
        load('util').parseEnv(load('fs').readFileSync(path, 'utf8')).NODE_OPTIONS ?? options;
    } catch {
      // Node reports a missing file itself.
    }
  }
  return options;
}

module.exports = { optionsInEnvFiles };

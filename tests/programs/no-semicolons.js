// Line ends that the parser's grammar misreads.
const log = console.log
const twice = (n) => {
  return 2 * n
}
[1, 2].forEach((n) => log(twice(n)))

let first
[first] = ['first']
let
  second = 'second',
  in_use = 0
log(first, second)
in_use++
if (in_use > 5) in_use++
(() => log('not part of the if'))()
if (in_use > 5) log('never') // A comment where a brace must go.
log('after the comment')

function early(stop) {
  'use strict' // So must this one.
  let a = 1, b = 2
  if (stop) return
  [a, b] = [b, a]
  log(a, b, this)
} // And this.
early(true)
early(false)

function* pauses() {
  yield
  (() => log('resumed'))()
}
log([...pauses()])

async function main() {
  await (async () => log('inner'))()
  log(await [1, 2].map(twice))
  log(await (await { get: async () => 'nested' }).get())
  for await (const n of [3]) log(await (n).toFixed(1))
  log(((s) => s.raw[0])`\u \xZ \0`, `\0`.length)
}
main()
Promise.resolve().then(() => log('a')).then(() => log('b')).then(() => log('c'))
log((function () { return /* same line */ (1) })())

interface Shape { area(): number }
declare const nothing: number;
namespace OnlyTypes { export type A = 1 }
function pick(this: void, a: string): string;
function pick(this: void, a: string, b?: number): string { return a + (b ?? ''); }
class Box<T> extends Array<T> implements Shape {
  declare absent: string;
  public static readonly sides?: number = 4;
  size!: number;
  area(): number { return this.length as number; }
}
const id = <T,>(value: T):
  T => value;
let late!: string;
console.log(pick('a'), Box.sides, Object.keys(new Box<string>()), id<number>(1)!, ({ a: 1 } satisfies object).a, late);
try { (null as any).x; } catch (e: unknown) { console.log((e as Error).stack!.match(/:\d+:\d+/)![0]); }

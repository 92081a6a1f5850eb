const value = { list: [1, , 3], set: new Set([/a/g]), bytes: new Uint8Array(2), point: new (class P { x = 1; })() };
value.self = value;
console.log(structuredClone(value), structuredClone(new RangeError('r')).name);

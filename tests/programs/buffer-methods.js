const a = Buffer.from('abcabc'), b = Buffer.alloc(4);
console.log(a.indexOf('c'), a.lastIndexOf('a'), a.includes(98), a.slice(1, 3), a.copy(b, 1), b, b.write('éé€'), b, Buffer.concat([a, b], 8), a.compare(b), `${a}`);
a.subarray(0, 1)[0] = 65;
b.writeUInt16BE(258, 0);
console.log(a, b.readUInt16LE(0), b.readInt8(3), Buffer.isBuffer(a.subarray(1)), a instanceof Uint8Array, b.fill('xy'), { a });

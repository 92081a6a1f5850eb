const bytes = Buffer.from('héllo 😀');
for (const name of ['utf8', 'hex', 'base64', 'base64url', 'latin1', 'ascii', 'utf16le']) console.log(JSON.stringify(bytes.toString(name)), Buffer.from('6869zé==', name));
console.log(bytes, Buffer.byteLength('é'), bytes.toString('utf8', 0, 2), JSON.stringify(Buffer.alloc(2, 1)), Buffer.alloc(60), btoa('hi'), atob('aGk='));

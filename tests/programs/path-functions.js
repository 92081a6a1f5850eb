const path = require('path');
for (const p of ['', '.', '/', '//a//b/', 'a/../../b', '/../a', '.rc', 'a.tar.gz', 'a/b.', '..', 'a/b/']) console.log(JSON.stringify([path.normalize(p), path.dirname(p), path.basename(p), path.extname(p), path.parse(p), path.join(p, '..', 'x'), path.resolve('/r', p)]));
console.log(path.relative('/a/b', '/a/c/d'), path.basename('a.js', '.js'), path.format({ dir: '/a', name: 'b', ext: 'c' }), require('os').EOL.length);

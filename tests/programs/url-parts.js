const url = new URL('../p q?a=1&b=é+x#h', 'https://u:p@Example.com:443/x/y/z');
url.searchParams.append('a', '2 3');
url.port = 8080;
console.log(url, url.searchParams.getAll('a'), Object.fromEntries(url.searchParams), JSON.stringify(url));
const { pathToFileURL, fileURLToPath } = require('url');
console.log(pathToFileURL('/a b#c').href, fileURLToPath('file:///a%20b'), URL.canParse('nope'), `${new URLSearchParams({ k: '&' })}`);

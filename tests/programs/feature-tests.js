// The plain values by which a library tells where it runs.
console.log(typeof navigator, navigator.language, navigator.hardwareConcurrency > 0);
console.log(navigator.userAgent.match(/^Node\.js\/\d+$|Chrome\//)[0], navigator.product);
console.log('serviceWorker' in navigator, navigator.onLine, globalThis.isSecureContext);
console.log(typeof process === 'object' && process.release.name);

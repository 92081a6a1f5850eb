console.log((function () { return this; })());

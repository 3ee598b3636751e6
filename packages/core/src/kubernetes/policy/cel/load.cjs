// Rules are synchronous, and only `require` can put off a module's start-up without a promise.
exports.load = () => require('./libraries.mjs');

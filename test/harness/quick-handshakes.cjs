// Loaded into the processes that talk to a test's API server, which would otherwise choose the
// curve P-384. Node spends 7 ms on that for each connection. Benchmarks keep the usual curves.
/* global process */
if (process.env.VITEST) process.getBuiltinModule('tls').DEFAULT_ECDH_CURVE = 'X25519:P-256';

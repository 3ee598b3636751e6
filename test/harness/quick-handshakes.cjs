// Loaded into the processes that talk to a test's API server. That server would choose the curve
// P-384, on which Node spends 7 ms for each connection.
require('node:tls').DEFAULT_ECDH_CURVE = 'X25519:P-256';

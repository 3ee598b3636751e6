// Loads none of the client, so that offline commands and the public types can use it.
export { type ConnectionOptions, connectionOptions } from './options.js';

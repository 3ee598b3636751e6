export { type ServerOptions, startServer } from './server/start.js';

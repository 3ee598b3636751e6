export { startServer } from './server/start.js';

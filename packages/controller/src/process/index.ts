export { createLogger } from './start.js';

export { createLogger } from '../runtime/logger.js';

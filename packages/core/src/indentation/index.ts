export { repairIndentation } from './repair.js';

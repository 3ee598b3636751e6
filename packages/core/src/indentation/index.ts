export { type RepairedText, repairIndentation } from './repair.js';

export { type NewSet, setFromImage, setFromWorkloads, type SetRequest } from './new-set.js';

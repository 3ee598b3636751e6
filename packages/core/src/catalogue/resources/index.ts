import { general } from './general.js';
import { iot } from './iot.js';
import { keys } from './keys.js';
import { nodes } from './nodes.js';

export const resources = { ...general, ...nodes, ...iot, ...keys };

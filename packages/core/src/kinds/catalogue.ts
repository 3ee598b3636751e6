import { nodes } from './node-pool/catalogue.js';
import { iot } from './platform-admin/catalogue.js';
import { general } from './shared/catalogue.js';
import { keys } from './well-known-keys/catalogue.js';

export const resources = { ...general, ...nodes, ...iot, ...keys };

export { unpackLists } from './lists.js';
export { recognise } from './recognise.js';
export { chooseTarget } from './target.js';
export { parseKubernetesVersion, parseOpenYurtVersion } from './versions.js';

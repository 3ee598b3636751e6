// Builds the package for `npm ci`, `npm pack` and an install from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, install, root } from './set-up.js';

// From a git URL, npm runs this twice in its temporary clone: to install it, and then to pack it.
const isPackingClone = basename(root).startsWith('git-clone') && !process.env._PACOTE_NO_PREPARE_;

if (!isPackingClone || !existsSync(join(root, 'dist', 'types'))) {
  install();
  build(['build']);
}
if (isPackingClone) undoLinkToClone();

/**
 * During `npm install --global git+…`, npm links the package's place to its temporary clone. It then
 * unpacks into that link and deletes the clone, leaving nothing. An empty folder there prevents it.
 */
function undoLinkToClone() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  if (!prefix) return;
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(place) || realpathSync(place) !== root) return;
  unlinkSync(place);
  mkdirSync(place);
}

// Builds the package for `npm ci`, `npm pack` and an install from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, install, root } from './set-up.js';

install();
build(['build']);
undoLinkToClone();

/**
 * During `npm install --global git+…`, npm links the package's place to its temporary clone. It then
 * unpacks into that link and deletes the clone, leaving nothing. An empty folder there prevents it.
 */
function undoLinkToClone() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  const isOuterInstall = basename(root).startsWith('git-clone') && !process.env._PACOTE_NO_PREPARE_;
  if (!isOuterInstall || !prefix) return;
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(place) || realpathSync(place) !== root) return;
  unlinkSync(place);
  mkdirSync(place);
}

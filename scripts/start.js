// `npm start -- ARGS` runs `kubectl yurt ARGS` from the sources. With no ARGS it checks examples/.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, setUp } from './set-up.js';

setUp();
if (process.argv.length === 2) process.argv.push('validate', '-R', join(root, 'examples'));
// npm moves to the project's root, but paths are typed from where the user stands.
process.chdir(process.env.INIT_CWD ?? '.');
await import(pathToFileURL(join(root, 'dist', 'kubectl-yurt.cjs')).href);

import { join } from 'node:path';
import { projectRoot } from '../harness/plugin.js';
import { findHelm } from '../harness/tools.js';

export const helmFile = findHelm()!;
export const chart = join(projectRoot, 'packages/controller/chart');
export const image = '--set=image.repository=example.com/yurt-toolkit';
export const all = ['nodepool', 'yurtappset', 'yurtappdaemon', 'platformadmin'];

import type { CommandGroup, LoadableCommand } from '../cli/command.js';
import { apply } from './apply.js';
import { create } from './create.js';
import { defaultCommand } from './default.js';
import { diff } from './diff.js';
import { doctor } from './doctor.js';
import { explain } from './explain.js';
import { install } from './install.js';
import { logs } from './logs.js';
import { migrate } from './migrate.js';
import { render } from './render.js';
import { runController } from './run-controller.js';
import { set } from './set.js';
import { status } from './status.js';
import { validate } from './validate.js';

/** In the order that help lists them. */
export const commands: readonly (LoadableCommand | CommandGroup)[] = [
  { ...validate, load: () => import('../commands/validate.js') },
  { ...defaultCommand, load: () => import('../commands/default.js') },
  { ...render, load: () => import('../commands/render.js') },
  { ...explain, load: () => import('../commands/explain.js') },
  create,
  set,
  { ...migrate, load: () => import('../commands/migrate.js') },
  { ...diff, load: () => import('../commands/diff.js') },
  { ...apply, load: () => import('../commands/apply.js') },
  { ...status, load: () => import('../commands/status.js') },
  { ...logs, load: () => import('../commands/logs.js') },
  { ...install, load: () => import('../commands/install.js') },
  { ...doctor, load: () => import('../commands/doctor.js') },
  { ...runController, load: () => import('../commands/run-controller.js') },
];

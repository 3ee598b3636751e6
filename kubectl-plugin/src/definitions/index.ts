import type { CommandDefinition } from '../frame/command.js';
import { apply } from './apply.js';
import { defaultCommand } from './default.js';
import { diff } from './diff.js';
import { doctor } from './doctor.js';
import { explain } from './explain.js';
import { install } from './install.js';
import { migrate } from './migrate.js';
import { render } from './render.js';
import { runController } from './run-controller.js';
import { status } from './status.js';
import { validate } from './validate.js';

/** In the order that help lists them. */
export const commands: readonly CommandDefinition[] = [
  validate,
  defaultCommand,
  render,
  explain,
  migrate,
  diff,
  apply,
  status,
  install,
  doctor,
  runController,
];

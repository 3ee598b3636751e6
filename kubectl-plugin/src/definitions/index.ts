import type { SteeringAction } from '@yurt-toolkit/cluster/rollout';
import type { CommandGroup, LoadableCommand } from '../cli/command.js';
import { apply } from './apply.js';
import { appSet, create, nodePool, nodePools } from './create.js';
import { defaultCommand } from './default.js';
import { diff } from './diff.js';
import { doctor } from './doctor.js';
import { explain } from './explain.js';
import { install } from './install.js';
import { logs } from './logs.js';
import { migrate } from './migrate.js';
import { render } from './render.js';
import * as rollout from './rollout.js';
import { runController } from './run-controller.js';
import { image, replicas, set } from './set.js';
import { status } from './status.js';
import { validate } from './validate.js';

const steering =
  (action: SteeringAction): LoadableCommand['load'] =>
  async () => ({ run: (await import('../commands/rollout/steer.js')).runFor(action) });

const rolloutCommands: readonly LoadableCommand[] = [
  { ...rollout.plan, load: () => import('../commands/rollout/plan.js') },
  { ...rollout.status, load: () => import('../commands/rollout/status.js') },
  { ...rollout.pause, load: steering('pause') },
  { ...rollout.resume, load: steering('resume') },
  { ...rollout.approve, load: steering('approve') },
  { ...rollout.abort, load: steering('abort') },
  { ...rollout.history, load: () => import('../commands/rollout/history.js') },
  { ...rollout.undo, load: () => import('../commands/rollout/undo.js') },
  { ...rollout.restart, load: () => import('../commands/rollout/restart.js') },
];

/** In the order that help lists them. */
export const commands: readonly (LoadableCommand | CommandGroup)[] = [
  { ...validate, load: () => import('../commands/validate.js') },
  { ...defaultCommand, load: () => import('../commands/default.js') },
  { ...render, load: () => import('../commands/render.js') },
  { ...explain, load: () => import('../commands/explain.js') },
  {
    ...create,
    commands: [
      { ...nodePool, load: () => import('../commands/create-nodepools.js') },
      { ...nodePools, load: () => import('../commands/create-nodepools.js') },
      { ...appSet, load: () => import('../commands/create-yurtappset.js') },
    ],
  },
  {
    ...set,
    commands: [
      { ...image, load: async () => ({ run: (await import('../commands/set.js')).setImage }) },
      {
        ...replicas,
        load: async () => ({ run: (await import('../commands/set.js')).setReplicas }),
      },
    ],
  },
  { ...migrate, load: () => import('../commands/migrate.js') },
  { ...diff, load: () => import('../commands/diff.js') },
  { ...apply, load: () => import('../commands/apply.js') },
  { ...status, load: () => import('../commands/status.js') },
  { ...logs, load: () => import('../commands/logs.js') },
  { ...rollout.group, commands: rolloutCommands },
  { ...install, load: () => import('../commands/install.js') },
  { ...doctor, load: () => import('../commands/doctor.js') },
  { ...runController, load: () => import('../commands/run-controller.js') },
];

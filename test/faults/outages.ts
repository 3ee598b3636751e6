// What happens to the controllers and to the API server.
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestController } from '../controller/harness.js';
import type { Dice } from '../oracle/namespaces/dice.js';
import { newImage } from './edits.js';
import type { Fault } from './fault.js';
import type { Lab } from './lab.js';

/** Gives the leader a new image to roll out, and strikes while it does so. */
function outage(
  name: string,
  weight: number,
  act: (lab: Lab, leader: TestController, dice: Dice) => unknown,
): Fault {
  const strike: Fault['strike'] = async (lab, dice) => {
    await lab.controllers.untilAllStarted();
    const leader = await lab.controllers.untilLeader();
    const resource = await newImage.strike(lab, dice);
    const delay = dice.between(0, 80);
    await sleep(delay);
    await act(lab, leader, dice);
    return resource ? `${delay} ms after a new image for ${resource}` : 'with no new image';
  };
  return { name, weight, strike };
}

export const outages: Fault[] = [
  outage('SIGKILL', 2, async ({ controllers }, leader) => {
    await controllers.kill(leader);
    controllers.add();
  }),
  outage('SIGTERM', 2, async ({ controllers }, leader) => {
    await controllers.terminate(leader);
    controllers.add();
  }),
  outage('SIGSTOP', 2, ({ controllers }, leader, dice) =>
    controllers.freeze(leader, dice.between(100, controllers.leaseSeconds * 2000)),
  ),
  outage('second controller started or ended', 2, ({ controllers }, leader) =>
    controllers.copies.size === 1 ? controllers.add() : controllers.terminate(leader),
  ),
  outage('API server killed', 1, (lab) => lab.restartApiServer()),
];

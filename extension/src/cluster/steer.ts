import { steer, type SteeringAction, steerings } from '@yurt-toolkit/cluster/rollout';
import { quote } from '@yurt-toolkit/core/model';
import { window } from 'vscode';
import { withoutLinks } from '../plain-text.js';
import { type Chosen, rolloutOf } from './chosen.js';

const verbs = { pause: 'Pause', resume: 'Resume', approve: 'Approve', abort: 'Abort' };

/** The view's only way to write to a cluster. It writes what it has asked about, and nothing newer. */
export async function steerRollout(chosen: Chosen, action: SteeringAction): Promise<void> {
  const { client } = chosen;
  const state = await rolloutOf(chosen);
  const steering = steerings[action](state);
  if (Object.keys(steering.annotations).length > 0) {
    const question = `${verbs[action]} the rollout of ${state.title} in the context "${client.context}"?`;
    const detail = withoutLinks(`${steering.effect} The server is ${quote(client.server)}.`.trim());
    const options = { modal: true, detail };
    if (!(await window.showWarningMessage(withoutLinks(question), options, verbs[action]))) return;
    await steer(client, state, steering);
  }
  window.setStatusBarMessage(withoutLinks(`${state.title}: ${steering.outcome}`), 5000);
}

import type { Target } from '@yurt-toolkit/schemas';
import type { Finding } from '../../model/index.js';
import type { Scope } from './scope.js';

/** How a message names the target. */
export function nameOf({ openyurt }: Target): string {
  return openyurt === 'embedded' ? 'The controller' : `OpenYurt ${openyurt}`;
}

/** Where other resources were looked for, to follow words such as `There is no NodePool "a"`. */
export function whereIn({ complete }: Scope): string {
  return complete ? 'on the cluster' : 'in the input';
}

/** Rewords a fault that only the webhook's own Kubernetes library finds. */
export function foundOnlyByWebhook({ path, anchor, message }: Finding, target: Target): Finding {
  const cause = `The webhook of ${nameOf(target)} is stricter than Kubernetes 1.${target.kubernetes}, and refuses this.`;
  return { rule: 'webhook-stricter-than-server', path, anchor, message: `${cause} ${message}` };
}

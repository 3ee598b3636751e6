import { hasTrait } from '@yurt-toolkit/schemas';
import { requiredAffinityPath } from '../../kubernetes/index.js';
import { quoteSome, setTo } from '../../model/index.js';
import { podSpecPath } from '../shared/render/keys.js';
import type { Template } from '../shared/render/resource.js';
import { type Context, nameOf } from '../shared/rule.js';

export function checkDaemonTemplate(template: Template, { target, report }: Context): void {
  const { nodeSelector = {}, affinity } = template.spec.template?.spec ?? {};
  const path = [...template.path, ...podSpecPath];
  const rule = 'daemon-placement-dropped';
  const advice = 'Remove it, or use a YurtAppSet with a nodepoolSelector, which keeps it.';
  if (Object.keys(nodeSelector).length > 0) {
    const message = `A YurtAppDaemon replaces the pods' nodeSelector with the pool's label, so it does not honour ${quoteSome(Object.keys(nodeSelector))}. ${advice}`;
    report({ rule, path: [...path, 'nodeSelector'], message });
  }
  if (affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution !== undefined) {
    const message = `A YurtAppDaemon drops the pods' required node affinity. ${advice}`;
    report({ rule, path: [...path, ...requiredAffinityPath], message });
  }
  if (template.kind !== 'Deployment') return;

  if (affinity && !affinity.nodeAffinity && hasTrait(target, 'daemonsNeedNodeAffinity')) {
    const added = [...path, 'affinity', 'nodeAffinity'];
    report({
      rule: 'daemon-affinity-crashes-manager',
      panics: true,
      path: [...path, 'affinity'],
      message: `The manager of ${nameOf(target)} crashes on a YurtAppDaemon whose "affinity" has no "nodeAffinity". Add "nodeAffinity: {}", which changes nothing else.`,
      repair: setTo(added, {}, 'Add an empty nodeAffinity'),
    });
  }
  if (hasTrait(target, 'stripsDaemonPlacement')) {
    const message = `The Deployment webhook of ${nameOf(target)} strips the pool's node selector and tolerations from a YurtAppDaemon's Deployments, so their pods can run on any node. Use a YurtAppSet, or upgrade to 1.5.`;
    report({ rule: 'daemon-not-confined', path: ['kind'], message });
  }
}

import {
  findKubernetesKind,
  type KubernetesKind,
  kubernetesKinds,
  type KubernetesMinor,
} from '@yurt-toolkit/schemas';
import { changeTo, type Finding, quote, suggest, textAt } from '../../model/index.js';

/** No CRD can be in these groups, so what they lack does not exist. */
const closedGroups =
  /^(v\d|(apps|autoscaling|batch|extensions|policy)\/|rbac\.authorization\.k8s\.io\/)/;

/** What is wrong with the `apiVersion` or the `kind` of what is meant as one of Kubernetes' objects. */
export function checkKubernetesType(object: unknown, kubernetes: KubernetesMinor): Finding[] {
  const apiVersion = textAt(object, ['apiVersion']) ?? '';
  const kind = textAt(object, ['kind']) ?? '';
  const isServed = ({ since = 0, until = Infinity }: KubernetesKind): boolean =>
    since <= kubernetes && kubernetes <= until;
  const exact = findKubernetesKind(apiVersion, kind);
  if (exact ? isServed(exact) : !closedGroups.test(apiVersion)) return [];

  const served = kubernetesKinds().filter((one) => one.kind === kind && isServed(one));
  const best = served.findLast(({ type }) => type) ?? served.at(-1);
  if (exact) {
    const advice = best ? `Rewrite it as ${best.apiVersion}` : 'Remove it';
    const message = `Kubernetes 1.${kubernetes} does not serve ${kind} as ${apiVersion}. ${advice}, or set the Kubernetes version to the one that you run.`;
    return [{ rule: 'version-not-in-kubernetes', path: ['apiVersion'], message }];
  }
  if (best) {
    const message = `Kubernetes does not serve ${kind} as ${quote(apiVersion)}. Use ${best.apiVersion}.`;
    return [{ rule: 'unknown-api-version', path: ['apiVersion'], message }];
  }
  const siblings = kubernetesKinds().filter((one) => one.apiVersion === apiVersion);
  const likely = suggest(kind, new Set(siblings.map((one) => one.kind)));
  if (!likely?.certain) return [];
  const message = `${quote(kind)} is not a kind of ${apiVersion}. Did you mean ${quote(likely.word)}?`;
  return [
    { rule: 'unknown-kind', path: ['kind'], message, repair: changeTo(['kind'], likely.word) },
  ];
}

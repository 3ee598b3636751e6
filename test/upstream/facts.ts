// What is compared, in a form that does not depend on who made it.
import { canonicalQuantity } from '@yurt-toolkit/core/kubernetes';
import type { Loose } from '../oracle/seeds.js';
import { digest } from './case.js';
import type { Observation, Verdict } from './observe.js';

export const aspects = ['stored', 'workloads', 'revisions', 'changes'] as const;
export type Aspect = (typeof aspects)[number];
export type Details = Partial<Record<Aspect, unknown>>;
/** A verdict, and a digest of each aspect that has anything in it. */
export type Facts = { verdict: Verdict } & Partial<Record<Aspect, string>>;

const revisionLabel = 'apps.openyurt.io/controller-revision-hash';
const poolLabel = 'apps.openyurt.io/pool-name';
const amounts = new Set(['limits', 'requests', 'overhead']);

/** Without what Go's types and the server write for an absent field. The hash checks those exactly. */
export function essence(value: Loose, key = '', above = ''): unknown {
  if (Array.isArray(value)) {
    return value.length > 0 ? value.map((item) => essence(item, key) ?? {}) : undefined;
  }
  if (value !== null && typeof value === 'object') {
    const entries = Object.keys(value)
      .sort()
      .map((inner) => [inner, essence(value[inner], inner, key)])
      .filter(([, kept]) => kept !== undefined);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
  if (value === null || value === undefined) return undefined;
  if (amounts.has(above) || key === 'sizeLimit' || key === 'divisor') {
    const amount = canonicalQuantity(value);
    return amount === '0' ? undefined : amount;
  }
  return value || (key === 'replicas' ? value : undefined);
}

export function storedEssence({ metadata, spec, subject, entries }: Loose): unknown {
  const annotations = Object.entries(metadata.annotations ?? {}).filter(
    ([key]) => !key.startsWith('yurt-toolkit/'),
  );
  const tags = { labels: metadata.labels, annotations: Object.fromEntries(annotations) };
  return essence({ ...tags, spec: spec && { ...spec, legacy: undefined }, subject, entries });
}

/** What the server fills in, or drops while a feature gate is off. */
const serverValues: Record<string, unknown> = {
  replicas: 1,
  revisionHistoryLimit: 10,
  progressDeadlineSeconds: 600,
  podManagementPolicy: 'OrderedReady',
  whenDeleted: 'Retain',
  whenScaled: 'Retain',
  maxSurge: '25%',
  maxUnavailable: '25%',
  type: 'RollingUpdate',
  volumeMode: 'Filesystem',
  phase: 'Pending',
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
};
const unseen = new Set([
  ...[revisionLabel, 'LastOverrideTime', 'serviceAccount', 'serviceAccountName'],
  ...['hostnameOverride', 'restartPolicyRules', 'stopSignal'],
]);

/** The revision has an aspect of its own. An edit removes no label or annotation from a workload. */
export function workloadEssence(
  { kind, metadata: written, spec }: Loose,
  isEdited: boolean,
): unknown {
  const metadata = isEdited ? {} : written;
  const pod = spec?.template?.spec;
  const account = pod?.serviceAccountName || pod?.serviceAccount;
  // The variables of EdgeX do not refer to each other, and our catalogue has an order of its own.
  const isEdgex = pod?.containers?.[0]?.name?.startsWith('edgex-');
  const json = JSON.stringify(
    { kind, labels: metadata.labels, annotations: metadata.annotations, spec, account },
    (key, value) => {
      if (isEdgex && key === 'env') return keyed(value.map((each: Loose) => [each.name, each]));
      // The server stores no type with a claim's template.
      if (key === 'volumeClaimTemplates')
        return value?.map((each: Loose) => ({ ...each, apiVersion: undefined, kind: undefined }));
      return unseen.has(key) || serverValues[key] === value ? undefined : value;
    },
  );
  return essence(JSON.parse(json));
}

/** With a second workload for one pool, the keys would show it. */
export function keyed<T>(entries: [string, T][]): Record<string, T> | undefined {
  const sorted = entries.toSorted(([a], [b]) => (a < b ? -1 : 1));
  const unique = sorted.map(([key, value], at) => [
    sorted[at - 1]?.[0] === key ? `${key}+` : key,
    value,
  ]);
  return unique.length > 0 ? Object.fromEntries(unique) : undefined;
}

function keyOf({ metadata }: Loose): string {
  return `${metadata.ownerReferences?.[0].name}/${metadata.labels?.[poolLabel]}`;
}

function changesBetween(before: Loose[], after: Loose[]): Record<string, string> | undefined {
  const [old, next] = [before, after].map((all) => new Map(all.map((each) => [keyOf(each), each])));
  const changeOf = (from: Loose, to: Loose): string | undefined => {
    if (!from || !to) return from ? 'delete' : 'create';
    const podsOf = ({ metadata, spec }: Loose): string =>
      JSON.stringify([metadata.uid, spec.template]);
    if (podsOf(from) !== podsOf(to)) return 'restart';
    return from.spec.replicas === to.spec.replicas ? undefined : 'scale';
  };
  const changes = [...new Set([...old!.keys(), ...next!.keys()])].map((key): [string, string] => [
    key,
    changeOf(old!.get(key), next!.get(key)) ?? '',
  ]);
  return keyed(changes.filter(([, change]) => change));
}

export function detailsOf({
  verdict,
  stored,
  workloads,
  workloadsBeforeEdit,
  revisions,
}: Observation): Details {
  if (verdict !== 'runs' && verdict !== 'panics') return {};
  const names = Object.keys(revisions).sort();
  return {
    stored: stored.map(storedEssence),
    workloads: keyed(
      workloads.map((each) => [keyOf(each), workloadEssence(each, Boolean(workloadsBeforeEdit))]),
    ),
    revisions: names.length > 0 ? names : undefined,
    changes: workloadsBeforeEdit && changesBetween(workloadsBeforeEdit, workloads),
  };
}

export function digestOf(detail: unknown): string | undefined {
  return detail === undefined ? undefined : digest(detail, 4);
}

export function factsOf(observation: Observation): Facts {
  const details = detailsOf(observation);
  const digests = aspects.map((aspect) => [aspect, digestOf(details[aspect])]);
  return { verdict: observation.verdict, ...Object.fromEntries(digests) };
}

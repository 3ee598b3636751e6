import type { LabelSelector, Target, YurtAppSetV1beta1 } from '@yurt-toolkit/schemas';
import { createScope, type ScopeEntry, type Workload } from '../kinds/index.js';
import { withFields } from '../kinds/shared/conversion/fields.js';
import { migrateSources } from '../migrate/index.js';
import { stated } from '../migrate/values.js';
import {
  count,
  type JsonObject,
  listAt,
  type Place,
  quoteSome,
  runtimeFor,
  runtimeName,
  type Settings,
  UserError,
} from '../model/index.js';
import { chooseTarget } from '../schema/index.js';
import { type Move, rewriteDocument, toYaml } from '../yaml/index.js';
import { nameFault, versionToWrite } from './for-target.js';
import { combine, type Design, type Judging } from './from-workloads/combine.js';
import { describeOriginal, type Original, readOriginals } from './from-workloads/originals.js';
import { type PoolChoice, sitesOf } from './from-workloads/sites.js';
import type { NewTweak } from './from-workloads/tweaks.js';

export interface SetRequest {
  /** By default, that of the first workload. */
  readonly name?: string | undefined;
  /** By default, that of the workloads. */
  readonly namespace?: string | undefined;
  readonly pools?: readonly string[] | undefined;
  readonly selector?: LabelSelector | undefined;
  readonly nodePools?: readonly ScopeEntry[] | undefined;
  readonly settings: Settings;
}

export interface NewSet {
  /** One document. */
  readonly text: string;
  /** Sentences that say what was assumed, what was proved and what is left to do. */
  readonly notes: readonly string[];
}

export interface ImageRequest extends SetRequest {
  readonly name: string;
  readonly image: string;
  readonly replicas?: number | undefined;
  readonly port?: number | undefined;
}

/** A set but for its workload. */
interface Frame extends PoolChoice {
  readonly namespace: string | undefined;
}

const apiVersion = 'apps.openyurt.io/v1beta1';

/** A set that runs one container, named as `kubectl create deployment` names it. */
export function setFromImage(request: ImageRequest): NewSet {
  const { name, namespace, image, replicas = 1, port, pools = [], selector } = request;
  const frame = checked({ name, namespace, pools, selector });
  const repository = /([^/:@]*)[^/]*$/.exec(image)?.[1] ?? '';
  const container = stated({
    name: repository.toLowerCase().replaceAll(/[^a-z0-9]+/g, '-') || name,
    image,
    ports: port === undefined ? [] : [{ containerPort: port }],
  });
  const labels = { app: name };
  const pods = { metadata: { labels }, spec: { containers: [container] } };
  const spec = { replicas, selector: { matchLabels: labels }, template: pods };
  const template = { kind: 'Deployment', metadata: { labels }, spec } as Workload;
  const text = toYaml(setOf(frame, { template, tweaks: [], sites: 0 }));
  return { text: forTarget(text, request), notes: [] };
}

/**
 * A set that runs one Deployment or StatefulSet in every pool or, given several, each in its own.
 * It keeps their comments. Throws `UserError` unless each pool renders as its original.
 */
export function setFromWorkloads(places: readonly Place[], request: SetRequest): NewSet {
  const originals = readOriginals(places, request.settings);
  const [first] = originals;
  if (first === undefined)
    throw new UserError('There is no Deployment or StatefulSet to start from.');
  requireOneKind(first, originals);
  const judging = judgingOf(request);
  const { name = first.name, pools: listed = [], selector } = request;
  const sites = sitesOf(originals, { name, pools: listed, selector }, judging);
  const namespace = request.namespace ?? sharedNamespace(originals);
  const frame = checked({ name, namespace, pools: sites.pools, selector });

  const workloads = new Map([...sites.originals].map(([pool, { workload }]) => [pool, workload]));
  const design = combine(workloads, (one) => setOf(frame, one), judging);
  const text = written(setOf(frame, design), first, design, sites.originals);
  const proof =
    originals.length > 1
      ? `Each of the ${originals.length} pools renders as its original, from one template and ${count(design.tweaks.length, 'tweak')}.`
      : 'Each pool renders as the original.';
  const notes = [
    ...sites.notes,
    `${proof} The set adds only its own name and labels, and keeps the pods in their pool.`,
    ...design.caveats,
    ...whatIsLeft(first, originals),
  ];
  return { text: forTarget(text, request), notes };
}

function checked(frame: Frame): Frame {
  const fault = [frame.name, ...frame.pools].map(nameFault).find((one) => one !== undefined);
  if (fault !== undefined) throw new UserError(fault);
  if (frame.pools.length > 0 || frame.selector) return frame;
  throw new UserError(
    'No pools are chosen. Add "--pools a,b" or "--selector KEY=VALUE". An empty selector chooses all.',
  );
}

/** A set is designed as v1beta1, which a release without that version cannot judge. */
function judgingOf({ settings: own, nodePools = [] }: SetRequest): Judging {
  const hasBeta = versionToWrite('YurtAppSet', own).apiVersion === apiVersion;
  const settings: Settings = hasBeta ? own : { ...own, openyurt: 'auto', openyurtByKind: {} };
  const target: Target = chooseTarget(versionToWrite('YurtAppSet', settings), settings).target;
  return { scope: createScope(nodePools), target, settings };
}

function requireOneKind(first: Original, originals: readonly Original[]): void {
  const other = originals.find(({ workload }) => workload.kind !== first.workload.kind);
  if (other === undefined) return;
  throw new UserError(
    `${describeOriginal(first)} and ${describeOriginal(other)} are of different kinds. Make a set for each.`,
  );
}

function sharedNamespace(originals: readonly Original[]): string | undefined {
  const namespaces = [...new Set(originals.map(({ namespace }) => namespace))];
  if (namespaces.length === 1) return namespaces[0];
  throw new UserError(
    `The workloads are in the namespaces ${quoteSome(namespaces.map((one) => one ?? 'default'))}, and a set makes all of its own in one. Choose that with -n.`,
  );
}

function templateKey({ kind }: Workload): string {
  return kind === 'StatefulSet' ? 'statefulSetTemplate' : 'deploymentTemplate';
}

function setOf(frame: Frame, { template, tweaks, sites }: Design): YurtAppSetV1beta1 {
  const isForAll = (tweak: NewTweak): boolean => tweak.pools.length === sites;
  const { name, namespace, pools, selector } = frame;
  const workloadTweaks = tweaks.map((tweak) => ({
    ...(isForAll(tweak) ? { nodepoolSelector: {} } : { pools: tweak.pools }),
    tweaks: tweak.tweaks,
  }));
  const body = stated({ metadata: template.metadata, spec: template.spec });
  const workload = stated({ workloadTemplate: { [templateKey(template)]: body }, workloadTweaks });
  const spec = withFields(stated({ pools }), { nodepoolSelector: selector, workload });
  const metadata = stated({ name, namespace });
  return { apiVersion, kind: 'YurtAppSet', metadata, spec } as YurtAppSetV1beta1;
}

/** Writes the set over the first workload. The others bring the comments of what they add. */
function written(
  set: YurtAppSetV1beta1,
  { place }: Original,
  { template, tweaks }: Design,
  originals: ReadonlyMap<string, Original>,
): string {
  const holder = ['spec', 'workload', 'workloadTemplate', templateKey(template)];
  const at = (...path: string[]): Move['from'] => [...place.path, ...path];
  const moves: Move[] = [
    ...['apiVersion', 'kind', 'metadata'].map((key) => ({ from: at(key), to: [key] })),
    { from: at('spec'), to: [...holder, 'spec'] },
    ...['labels', 'annotations'].map((key) => ({
      from: at('metadata', key),
      to: [...holder, 'metadata', key],
    })),
    ...tweaks.flatMap(({ pools: [pool = ''], moves: own }, index) => {
      const { document, path } = originals.get(pool)?.place ?? place;
      return own.map(({ from, to }) => ({
        text: document.text,
        from: [...path, ...from],
        to: ['spec', 'workload', 'workloadTweaks', index, 'tweaks', ...to],
      }));
    }),
  ];
  const value = set as unknown as JsonObject;
  const isJson = place.document.text.trimStart().startsWith('{');
  const text = isJson ? toYaml(value) : rewriteDocument(place.document.text, value, moves);
  if (text !== undefined) return text;
  throw new UserError(
    `${place.document.file} cannot be rewritten with its comments. Write out its anchors and aliases, and try again.`,
  );
}

function whatIsLeft(first: Original, originals: readonly Original[]): string[] {
  const kind = first.workload.kind ?? '';
  const hasClaims = originals.some(
    ({ workload }) => listAt(workload, ['spec', 'volumeClaimTemplates']).length > 0,
  );
  const claims = hasClaims ? ' Their volume claims are new and empty, so copy the data over.' : '';
  return [
    `The set makes new ${kind}s, and takes over none that runs already.${claims} Delete the old ones once the new pods are ready.`,
  ];
}

/** `migrate` writes it for a release that has only v1alpha1, and proves that too. */
function forTarget(text: string, request: SetRequest): string {
  const to = runtimeFor(request.settings, 'YurtAppSet');
  if (to === 'auto' || versionToWrite('YurtAppSet', request.settings).apiVersion === apiVersion) {
    return text;
  }
  const { settings, scope } = judgingOf(request);
  const source = { file: 'set.yaml', settings, read: () => text };
  const [file] = migrateSources([source], { to, scopeOf: () => scope, allowLoss: true });
  const refusal = file?.diagnostics.find(({ severity }) => severity === 'error');
  if (file && !refusal) return file.after;
  throw new UserError(
    `This set cannot be written for ${runtimeName(to)}. ${refusal?.message ?? ''}`,
  );
}

import type { PlacedObject } from '@yurt-toolkit/core/engine';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { isCrd } from '../api/crd-spec.js';
import { harmOfCrdChange } from './crd-change.js';
import { Kinds } from './kinds.js';
import { type PlanOptions, prepare } from './prepare.js';
import { isAsApplied } from './settled.js';
import { isStale, requiredVersion, staleRemark } from './staleness.js';
import { errorAt, fullName, namePath, type Prepared, type Remark, type Step } from './step.js';

export interface Plan {
  readonly steps: readonly Step[];
  /** If any is an error, nothing may be applied. */
  readonly remarks: readonly Remark[];
}

/** Works out, by reading alone, what applying the input means and what forbids it. */
export async function planApply(
  client: ClusterClient,
  input: readonly PlacedObject[],
  options: PlanOptions,
): Promise<Plan> {
  const { settings, live } = options;
  const remarks: Remark[] = [];
  const unserved = new Set<string>();
  const report = (remark: Remark): void => {
    // A missing CRD is one cause, however many objects need it.
    if (!unserved.has(remark.message)) remarks.push(remark);
    if (remark.rule === 'kind-not-served') unserved.add(remark.message);
  };
  const kinds = new Kinds(client, input, settings);
  const context = { ...options, kinds, namespace: client.namespace, report };
  const all = await Promise.all(input.map((source) => prepare(source, context)));
  for (const refusal of all.filter((entry) => 'rule' in entry)) report(refusal);
  const sendable = all.filter((entry) => 'payload' in entry);
  const prepared = keepLastDefinitions(sendable, report);
  await live.load(prepared);

  const newNamespaces = new Set<string | undefined>(
    prepared
      .filter((entry) => entry.resource.kind === builtIn.namespaces.kind && !live.get(entry))
      .map(({ name }) => name),
  );
  const steps: Step[] = [];
  for (const entry of prepared) {
    const { source, resource, payload } = entry;
    const isServed = await client.discovery.find(resource.apiVersion, resource.kind);
    const awaitsInput = !isServed || newNamespaces.has(entry.namespace);
    const stored = live.get(entry);
    const resourceVersion = options.restore ? undefined : requiredVersion(entry, stored);
    const isSettled = stored !== undefined && isAsApplied(stored, payload);
    const step = { live: stored, resourceVersion, isSettled, awaitsInput, ...entry };
    steps.push(step);
    if (isStale(step)) report(staleRemark(step));
    const harm = stored && isCrd(payload) && (await harmOfCrdChange(client, stored, payload));
    if (!harm) continue;
    const message = `${harm} Use "kubectl yurt install --upgrade -f" with this file, which backs them up and converts them.`;
    report(errorAt(source, 'crd-loses-data', namePath, message));
  }
  return { steps, remarks };
}

/** Applied one after the other the last would win, but applied side by side either might. */
function keepLastDefinitions(
  all: readonly Prepared[],
  report: (remark: Remark) => void,
): Prepared[] {
  const kept = new Map<string, Prepared>();
  for (const entry of all) {
    const identity = fullName(entry);
    const source = kept.get(identity)?.source;
    kept.set(identity, entry);
    // Validation reports OpenYurt's own kinds.
    if (source === undefined || source.ours) continue;
    const { file, line } = entry.source.place.document;
    const message = `This object is defined again at ${file}:${line}, and only that is applied. Remove one of the two.`;
    report({ source, severity: 'warning', rule: 'duplicate-object', path: namePath, message });
  }
  return [...kept.values()];
}

import { crdNameOf } from '@yurt-toolkit/cluster';
import {
  applyDefaults,
  isBetaSet,
  selectsNodePools,
  type Template,
  templateOf,
  type WorkloadResource,
  writtenForm,
} from '@yurt-toolkit/core/kinds';
import { checkLabelSelector, Field } from '@yurt-toolkit/core/kubernetes';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { type Finding, type Path, quote } from '@yurt-toolkit/core/model';
import type { LabelSelector } from '@yurt-toolkit/schemas';
import {
  Blocked,
  describeFindings,
  isRefusable,
  readResource,
  type Watched,
} from '../shared/index.js';
import type { View, WorkloadKind } from './view.js';

/** What a resource asks for, whichever version holds it. */
export interface Intent {
  /** As it is stored. */
  readonly resource: WorkloadResource;
  /** As its author wrote it, which for a set that is stored as v1beta1 may be v1alpha1. */
  readonly written: WorkloadResource;
  readonly template: Template;
  readonly historyLimit: number;
  /** Absent if its pools are just names in `spec.topology`. */
  readonly nodePools: Watched | undefined;
}

/** Throws `Blocked` for a fault that keeps every pool from being rendered. */
export function readIntent(live: LiveObject, view: View): Intent {
  const { definition } = view.owners;
  const { resource, faults } = readResource<WorkloadKind>(live, definition, view.target);
  if (faults) throw blockedBy(faults);
  const written = writtenForm(resource).resource;
  const template = templateOf(written);
  if ('rule' in template) throw blockedBy([template]);
  const selectorFaults = malformedSelectors(written);
  if (selectorFaults.length > 0) throw blockedBy(selectorFaults);
  const needsPools = selectsNodePools(resource);
  if (needsPools && view.pools === undefined) {
    throw new Blocked(
      `The CRD ${crdNameOf('NodePool')} is missing, stale or being deleted, so the pools are not known. Run "kubectl yurt doctor".`,
    );
  }
  const historyLimit = applyDefaults(resource, view.target).spec?.revisionHistoryLimit ?? 0;
  return {
    resource,
    written,
    template,
    historyLimit,
    nodePools: needsPools ? view.pools : undefined,
  };
}

/** An overrider that cannot be read is in no scope, and a render would quietly undo its work. */
export function requireReadableOverriders(live: LiveObject, intent: Intent, view: View): void {
  if (view.overriders === undefined || isBetaSet(intent.written)) return;
  for (const overrider of view.overridersOf(live)) {
    const { faults } = readResource(overrider, view.overriders.definition, view.target);
    if (faults) throw blockedBy(faults, `YurtAppOverrider ${quote(overrider.metadata.name)}, `);
  }
}

function blockedBy(faults: readonly Finding[], prefix = ''): Blocked {
  return new Blocked(prefix + describeFindings(faults));
}

/** A malformed selector matches nothing, which would delete workloads or undo their tweaks. */
function malformedSelectors(written: WorkloadResource): Finding[] {
  const findings: Finding[] = [];
  const report = (finding: Finding): void => {
    if (isRefusable(finding)) findings.push(finding);
  };
  const check = (holder: { nodepoolSelector?: LabelSelector } | undefined, path: Path): void =>
    checkLabelSelector(holder?.nodepoolSelector, Field.of([...path, 'nodepoolSelector'], report));
  if (isBetaSet(written) || written.kind === 'YurtAppDaemon') check(written.spec, ['spec']);
  const tweaks = isBetaSet(written) ? written.spec?.workload.workloadTweaks : undefined;
  tweaks?.forEach((tweak, index) => check(tweak, ['spec', 'workload', 'workloadTweaks', index]));
  return findings;
}

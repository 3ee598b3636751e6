import { diffResources } from '@yurt-toolkit/core/diff';
import { analyseObject, checkObject, type RatedFinding } from '@yurt-toolkit/core/engine';
import {
  applyDefaults,
  asConverted,
  componentSets,
  convert,
  createScope,
  isRenderable,
  render,
  revisionOf,
  type Scope,
} from '@yurt-toolkit/core/kinds';
import { withPodDefaults, withValue } from '@yurt-toolkit/core/kubernetes';
import { defaultSettings, type Settings } from '@yurt-toolkit/core/model';
import { parseOpenYurtVersion } from '@yurt-toolkit/core/schema';
import { hasTrait, type Release, releaseOf, type Target } from '@yurt-toolkit/schemas';
import type { Loose } from '../oracle/seeds.js';
import { type Case, withOwnNames, poolFor, releaseOfTag, storedVersionOf } from './case.js';
import { type Details, keyed, storedEssence, workloadEssence } from './facts.js';

/** What the toolkit says of a case. */
export interface Prediction {
  readonly target: Target;
  readonly findings: readonly RatedFinding[];
  /** An object does not fit its CRD. */
  readonly isMisshapen: boolean;
  /** Only for a case without errors. An aspect is absent where the toolkit makes no claim. */
  details(): Details;
}

/** The test control plane's, on which the recordings were made. */
const kubernetes = 34;

export function predict(given: Case, tag: string): Prediction {
  const release = releaseOfTag(tag);
  const settings: Settings = {
    ...defaultSettings,
    kubernetes,
    openyurt: parseOpenYurtVersion(tag),
  };
  const target = { openyurt: settings.openyurt, kubernetes } as Target;
  const { pools, objects: first, edit } = withOwnNames(given);
  const objects = edit ? first.with(0, edit) : first;
  const scopeOf = (among: readonly Loose[]): Scope => {
    const all = [...pools.map((pool) => poolFor(release, pool)), ...among];
    const resources = all.flatMap((each) => analyseObject(each, settings).resource ?? []);
    return createScope(
      resources.map((resource) => ({ resource, target })),
      { complete: true },
    );
  };
  const scope = scopeOf(objects);
  let isMisshapen = false;
  const findings = objects.flatMap((object) => {
    const previous = () => (object === edit ? applyDefaults(first[0], target) : undefined);
    const check = checkObject(object, settings, { scope, previous });
    isMisshapen ||= check.misshapen;
    return check.findings;
  });

  const details = (): Details => {
    const stored = objects.map((object) =>
      storedEssence(asStored(object, object === edit, target)),
    );
    const owners = objects.flatMap((object): Loose[] => {
      if (object.kind === 'PlatformAdmin')
        return componentSets(object, scope, target) ?? [undefined];
      return isRenderable(object) ? [object] : [];
    });
    // Only one version of EdgeX is built in.
    if (owners.includes(undefined)) return { stored };
    const workloads = owners.flatMap((owner) =>
      render(owner, scope, target).objects.map(({ pool, object }): [string, unknown] => {
        const pod = withPodDefaults(object.spec?.template?.spec ?? {});
        const defaulted = withValue(object, ['spec', 'template', 'spec'], pod);
        return [`${owner.metadata.name}/${pool}`, workloadEssence(defaulted, Boolean(edit))];
      }),
    );
    const revisions = owners.map((owner) => revisionOf(owner, 0, target).name).sort();
    return {
      stored,
      workloads: keyed(workloads),
      // The order of EdgeX's variables goes into the hash.
      ...(owners.every((owner) => objects.includes(owner)) && {
        revisions: revisions.length > 0 ? revisions : undefined,
      }),
      ...(edit && { changes: changesBetween(scopeOf(first), scope) }),
    };
  };
  return { target, findings, isMisshapen, details };
}

function asStored(written: Loose, isEdit: boolean, target: Target): Loose {
  const { kind } = written;
  // `default` shows the defaults of a new object, and a PlatformAdmin's also where no webhook gives them.
  const getsNone =
    (kind === 'PlatformAdmin' && !hasTrait(target, 'platformAdminHasWebhook')) ||
    (kind === 'NodePool' && isEdit && hasTrait(target, 'poolDefaultedOnlyOnCreate'));
  const object = getsNone ? written : applyDefaults(written, target);
  if (isRenderable(object)) return asConverted(object, target);
  const version = storedVersionOf(kind, releaseOf(target.openyurt) as Release);
  if (version === object.apiVersion) return object;
  const converted: Loose = convert(object, version);
  if (!version.endsWith('v1beta2')) return converted;
  // OpenYurt's conversion adds these, where ours leaves them to defaulting.
  return {
    ...converted,
    spec: { leaderElectionStrategy: 'random', leaderReplicas: 1, ...converted.spec },
  };
}

function changesBetween(before: Scope, after: Scope): Record<string, string> | undefined {
  return keyed(
    diffResources(before, after).flatMap(({ resource, pools }) =>
      pools
        .filter(({ change }) => change !== 'none' && change !== 'update')
        .map(({ pool, change }): [string, string] => [`${resource.metadata.name}/${pool}`, change]),
    ),
  );
}

import { diffResources } from '@yurt-toolkit/core/diff';
import { analyseObject, checkObject, type RatedFinding } from '@yurt-toolkit/core/engine';
import {
  applyDefaults,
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
import { hasTrait, type Target } from '@yurt-toolkit/schemas';
import type { Loose } from '../oracle/seeds.js';
import { type Case, withOwnNames, poolFor, releaseOfTag, storedVersionOf } from './case.js';
import { type Details, keyed, storedEssence, workloadEssence } from './facts.js';

/** What the toolkit says of a case. */
export interface Prediction {
  readonly target: Target;
  readonly findings: readonly RatedFinding[];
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
  const findings = objects.flatMap((object) => {
    const previous = () => (object === edit ? applyDefaults(first[0], target) : undefined);
    return checkObject(object, settings, { scope, previous }).findings;
  });

  const details = (): Details => {
    const stored = objects.map((object) => {
      const converted = convert(object, storedVersionOf(object.kind, release));
      // `default` fills these in all the same, since only a manifest that states them works.
      const hasNone =
        object.kind === 'PlatformAdmin' && !hasTrait(target, 'platformAdminHasWebhook');
      return storedEssence(hasNone ? converted : applyDefaults(converted, target));
    });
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
        return [`${owner.metadata.name}/${pool}`, workloadEssence(defaulted)];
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
  return { target, findings, details };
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

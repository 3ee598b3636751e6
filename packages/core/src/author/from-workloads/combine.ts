// Chooses the smallest set that gives each pool its original.
import { hasTrait, type Target, type YurtAppSetV1beta1 } from '@yurt-toolkit/schemas';
import { checkObject } from '../../engine/index.js';
import {
  choosePools,
  placeholderFor,
  type Scope,
  valuesOfPool,
  valueSources,
  type Workload,
} from '../../kinds/index.js';
import { placeholders } from '../../kinds/shared/render/placeholders.js';
import { type Path, runtimeName, type Settings, UserError } from '../../model/index.js';
import { type Copy, withoutPlaceholders, withPlaceholders } from './placeholders.js';
import { prove } from './proof.js';
import { sharedTemplate } from './template.js';
import { type NewTweak, tweakChoices } from './tweaks.js';

export interface Design {
  readonly template: Workload;
  readonly tweaks: readonly NewTweak[];
  /** How many originals there are. A tweak for all of them is for later pools too. */
  readonly sites: number;
}

export interface Judging {
  readonly scope: Scope;
  readonly target: Target;
  readonly settings: Settings;
}

/** Where a placeholder may go, from the boldest choice down. OpenYurt's webhook refuses some. */
const placeholderPlaces: readonly ((path: Path) => boolean)[] = [
  (path) => path[0] !== 'apiVersion' && path[0] !== 'kind' && !path.includes('resources'),
  (path) => path.at(-1) === 'value' || path.includes('args') || path.includes('command'),
  () => false,
];

/** In characters. */
const bulkOfTweak = 200;

export function combine(
  originals: ReadonlyMap<string, Workload>,
  setOf: (design: Design) => YurtAppSetV1beta1,
  { scope, target, settings }: Judging,
): Design & { readonly caveats: readonly string[] } {
  const designs = designsFor(originals, scope, target).sort((a, b) => bulkOf(a) - bulkOf(b));
  let failure: string | undefined;
  let best: (Design & { caveats: readonly string[]; faults: number }) | undefined;
  for (const design of designs) {
    const set = setOf(design);
    const proof = prove(set, originals, scope, target);
    failure = proof.failure ?? failure;
    if (proof.failure !== undefined) continue;
    const { findings } = checkObject(set, settings, { scope });
    const faults = findings.filter(({ severity }) => severity !== 'info').length;
    if (best === undefined || faults < best.faults) best = { ...design, ...proof, faults };
    if (faults === 0) break;
  }
  if (best) return best;
  throw new UserError(
    `No set gives each pool its original under ${runtimeName(target.openyurt)}: ${failure ?? ''}`,
  );
}

/**
 * Fewer tweaks win, unless that takes saying the same thing in many of them. One for all pools
 * counts least, since it also serves those that come later.
 */
function bulkOf({ tweaks, sites }: Design): number {
  const forSome = tweaks.map(({ pools }) => pools).filter((pools) => pools.length < sites);
  const written = [forSome, tweaks.map((one) => one.tweaks)];
  return JSON.stringify(written).length + forSome.length * bulkOfTweak;
}

function designsFor(
  originals: ReadonlyMap<string, Workload>,
  scope: Scope,
  target: Target,
): Design[] {
  const copies = [...originals].map(([pool, workload]): Copy => ({
    pool,
    workload,
    values: valuesOf(pool, scope, target),
  }));
  const designs = placeholderPlaces.flatMap((isAllowedAt) => {
    const workloads = withPlaceholders(copies, isAllowedAt);
    const template = withoutPlaceholders(sharedTemplate(workloads));
    const wanted = new Map(copies.map(({ pool }, at) => [pool, workloads[at] ?? template]));
    const choices = tweakChoices(template, wanted, hasTrait(target, 'decodesPatchesOverOld'));
    return choices.map((tweaks) => ({ template, tweaks, sites: copies.length }));
  });
  return [...new Map(designs.map((design) => [JSON.stringify(design), design])).values()];
}

function valuesOf(name: string, scope: Scope, target: Target): Map<string, string> {
  const values = new Map<string, string>([[placeholders.tweak, name]]);
  const [pool] = choosePools([{ name, path: [] }], undefined, scope, target);
  if (pool === undefined || target.openyurt !== 'embedded') return values;
  for (const source of valueSources) {
    for (const [key, value] of Object.entries(valuesOfPool(pool, source))) {
      values.set(placeholderFor({ source, key }), value);
    }
  }
  return values;
}

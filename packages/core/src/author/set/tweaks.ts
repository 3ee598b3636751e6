// Sets replicas or an image in a v1beta1 set, with as few tweaks as it takes.
import { tweaksPath } from '../../kinds/shared/render/keys.js';
import { listAt, type Path, valueAt } from '../../model/index.js';
import {
  type Aim,
  covers,
  type LabelsOf,
  type Reach,
  reachesPool,
  reachesSelected,
} from './audience.js';
import type { Draft } from './draft.js';
import { pathInTweaks, type Setting } from './setting.js';

interface Tweak extends Aim {
  readonly index: number;
  /** What it makes of the setting, if it has it. */
  readonly value: unknown;
  readonly setsNothingElse: boolean;
}

/** One named pool, or all that the edit's selector matches. */
interface Part {
  readonly pool?: string;
  readonly reachOf: (tweak: Tweak) => Reach;
}

/** Once the template has the value for all pools, no tweak may set another. */
export function removeFromTweaks(draft: Draft, setting: Setting): void {
  for (const { index } of readTweaks(draft, setting).toReversed()) clear(draft, index, setting);
}

export function setInTweaks(
  draft: Draft,
  setting: Setting,
  aim: Aim,
  { ofTemplate, labelsOf }: { readonly ofTemplate: unknown; readonly labelsOf: LabelsOf },
): void {
  const tweaks = readTweaks(draft, setting);
  const setters = tweaks.filter(({ value }) => value !== undefined);
  const superseded = new Set(setters.filter((tweak) => covers(aim, tweak, labelsOf)));
  const staysIn = (tweak: Tweak, pool: string): boolean =>
    !tweak.setsNothingElse ||
    tweak.value === setting.value ||
    reachesPool(aim, pool, labelsOf) !== 'all';
  const remaining = setters
    .filter((tweak) => !superseded.has(tweak))
    .map((tweak) => ({ ...tweak, pools: tweak.pools?.filter((pool) => staysIn(tweak, pool)) }));

  /** The place after which a tweak must set it, or undefined if the part has the value already. */
  const obstacleOf = ({ reachOf }: Part, among: readonly Tweak[]): number | undefined => {
    const last = among.findLast((tweak) =>
      tweak.value === setting.value ? reachOf(tweak) === 'all' : reachOf(tweak) !== 'none',
    );
    return (last ? last.value : ofTemplate) === setting.value ? undefined : (last?.index ?? -1);
  };
  const parts = partsOf(aim, labelsOf);
  const needy = parts.filter((part) => obstacleOf(part, remaining) !== undefined);
  const isSo = parts.every((part) => obstacleOf(part, setters) === undefined);
  if (isSo && needy.length > 0) return;

  let home: Tweak | undefined;
  if (needy.length > 0) {
    const obstacle = Math.max(...needy.map((part) => obstacleOf(part, remaining) ?? -1));
    const own = aim.pools ? { pools: needy.flatMap(({ pool }) => pool ?? []) } : aim;
    home = fittingTweak(tweaks.slice(obstacle + 1), own, setting, superseded, labelsOf);
    if (home) write(draft, home, own, setting);
    else draft.append(tweaksPath, { ...own, tweaks: tweaksFor(setting) });
  }
  for (const tweak of setters.toReversed().filter((one) => one !== home)) {
    if (superseded.has(tweak)) clear(draft, tweak.index, setting);
    else keepPools(draft, tweak, (pool) => staysIn(tweak, pool));
  }
}

function readTweaks(draft: Draft, setting: Setting): Tweak[] {
  return listAt(draft.value, tweaksPath).map((written, index) => {
    const { pools, nodepoolSelector } = written as Aim;
    const tweaks = valueAt(written, ['tweaks']);
    const path = pathInTweaks(tweaks, setting);
    return {
      index,
      pools: pools ?? undefined,
      nodepoolSelector: nodepoolSelector ?? undefined,
      value: path && valueAt(tweaks, path),
      setsNothingElse: path !== undefined && sizeOf(tweaks) === 1,
    };
  });
}

function sizeOf(tweaks: unknown): number {
  const replicas = typeof valueAt(tweaks, ['replicas']) === 'number' ? 1 : 0;
  return replicas + listAt(tweaks, ['containerImages']).length + listAt(tweaks, ['patches']).length;
}

function partsOf({ pools = [], nodepoolSelector: selector }: Aim, labelsOf: LabelsOf): Part[] {
  if (selector) return [{ reachOf: (tweak) => reachesSelected(tweak, selector, labelsOf) }];
  return pools.map((pool) => ({ pool, reachOf: (tweak) => reachesPool(tweak, pool, labelsOf) }));
}

/** A list of pools with the same value, a tweak for just these pools, or one that is free now. */
function fittingTweak(
  tweaks: readonly Tweak[],
  aim: Aim,
  setting: Setting,
  superseded: ReadonlySet<Tweak>,
  labelsOf: LabelsOf,
): Tweak | undefined {
  const lists = tweaks.filter(
    ({ setsNothingElse, nodepoolSelector }) => aim.pools && setsNothingElse && !nodepoolSelector,
  );
  return (
    lists.find(({ value }) => value === setting.value) ??
    tweaks.find((tweak) => covers(aim, tweak, labelsOf) && covers(tweak, aim, labelsOf)) ??
    lists.find((tweak) => superseded.has(tweak))
  );
}

function tweaksFor({ container, value }: Setting): object {
  return container === undefined
    ? { replicas: value }
    : { containerImages: [{ name: container, targetImage: value }] };
}

function write(draft: Draft, { index, pools = [] }: Tweak, aim: Aim, setting: Setting): void {
  const at = (...steps: Path): Path => [...tweaksPath, index, ...steps];
  const listed = new Set(pools);
  for (const pool of aim.pools ?? []) if (!listed.has(pool)) draft.append(at('pools'), pool);
  const { container, value } = setting;
  const path = pathInTweaks(draft.at(at('tweaks')), setting);
  if (container === undefined || path) draft.set(at('tweaks', ...(path ?? ['replicas'])), value);
  else draft.append(at('tweaks', 'containerImages'), { name: container, targetImage: value });
}

/** The tweak goes too if that leaves it nothing to do. */
function clear(draft: Draft, index: number, setting: Setting): void {
  const at = (...steps: Path): Path => [...tweaksPath, index, ...steps];
  const tweaks = draft.at(at('tweaks'));
  const path = pathInTweaks(tweaks, setting);
  if (path === undefined) return;
  if (sizeOf(tweaks) === 1) {
    draft.remove(at(), 1);
  } else {
    draft.remove(at('tweaks', ...path.slice(0, 2)), 1);
    clear(draft, index, setting);
  }
}

function keepPools(draft: Draft, tweak: Tweak, stays: (pool: string) => boolean): void {
  for (const [place, pool] of [...(tweak.pools ?? []).entries()].reverse()) {
    if (!stays(pool)) draft.remove([...tweaksPath, tweak.index, 'pools', place], 1);
  }
}

import { headline, noteOf, type Side } from '@yurt-toolkit/core/diff';
import { type Origin, templateOf } from '@yurt-toolkit/core/kinds';
import { groupBy, type Path, type Place, startsWith, valueAt } from '@yurt-toolkit/core/model';
import type { FleetCell, FleetRow, FleetTable, SourcePosition } from '../../protocol/index.js';
import { type Difference, differencesAmong } from './differences.js';
import { type Fleet, fleetOf, type Member } from './members.js';
import { columnFor, textOf } from './wording.js';

const mostColumns = 40;
const mostExamples = 5;
const placeholder = '{{nodepool';
const ownName = "(the pool's name)";

export interface Subject extends Side {
  readonly place: Place;
  readonly locate: (place: Place, path: Path) => SourcePosition;
}

/** One pool's value in one column. */
interface Value {
  readonly text: string | undefined;
  /** What it has in common with other pools' values: the placeholder that it was made from. */
  readonly pattern: string | undefined;
  readonly origin: Origin;
  readonly was?: Pick<Value, 'text' | 'pattern'>;
}

/** By pool. A pool without a workload has no value. */
type Column = Difference & { readonly values: ReadonlyMap<string, Value> };

/** `old` is the resource in the last commit. */
export function tableOf(subject: Subject, old: Side | undefined): FleetTable {
  const fleet = fleetOf(subject, old);
  const all = columnsOf(subject, fleet, old);
  const columns = all.slice(0, mostColumns);
  const groups = groupBy(fleet.members, (member) => [likenessOf(member, all)]);
  const stageOf = ([first]: Member[]): number => first?.stage?.index ?? Number.MAX_SAFE_INTEGER;
  const rows = [...groups.values()]
    .sort((left, right) => stageOf(left) - stageOf(right) || right.length - left.length)
    .flatMap((members) => rowOf(subject, fleet, members, columns));
  const pools = fleet.members.flatMap(({ diff }) => diff ?? []);
  const hidden = all.length - columns.length;
  return {
    kind: subject.resource.kind,
    name: subject.resource.metadata.name ?? '',
    comparison: old && rows.length > 0 ? headline([{ pools }]) : undefined,
    columns: columns.map(columnFor),
    rows,
    notes: hidden > 0 ? [...fleet.notes, `Columns that are not shown: ${hidden}.`] : fleet.notes,
  };
}

function columnsOf(subject: Subject, fleet: Fleet, old: Side | undefined): Column[] {
  const running = fleet.members.flatMap(({ pool, rendered, diff }) =>
    rendered ? { pool, rendered, before: diff?.before ?? rendered.object } : [],
  );
  const workloads = running.flatMap(({ rendered, before }) => [rendered.object, before]);
  const sources = { resource: subject.resource, overrider: fleet.rendering.overrider?.resource };
  const oldRenders = new Map(old && fleetOf(old, undefined).members.map((one) => [one.pool, one]));

  const columns = differencesAmong(workloads).map((difference): Column => {
    const values = running.map(({ pool, rendered }, index): [string, Value] => {
      const [now, before] = difference.found.slice(2 * index, 2 * index + 2);
      const origin = rendered.originOf(now?.path ?? []);
      const value = { ...describe(now?.value, pool, writtenAt(origin, sources)), origin };
      if (textOf(before?.value) === value.text) return [pool, value];
      const oldOrigin = oldRenders.get(pool)?.rendered?.originOf(before?.path ?? []);
      const written = oldOrigin && writtenAt(oldOrigin, { resource: old?.resource });
      return [pool, { ...value, was: describe(before?.value, pool, written) }];
    });
    return { ...difference, values: new Map(values) };
  });
  // The controller's own labels and selectors name the pool, which is no news.
  const isNews = ({ pattern, was }: Value): boolean => pattern !== ownName || was !== undefined;
  return columns
    .filter(({ values }) => [...values.values()].some(isNews))
    .sort((left, right) => rankOf(left) - rankOf(right));
}

function writtenAt(origin: Origin, sources: Partial<Record<Origin['source'], unknown>>): unknown {
  return valueAt(sources[origin.source], origin.path);
}

function describe(value: unknown, pool: string, written: unknown): Pick<Value, 'text' | 'pattern'> {
  const text = textOf(value);
  const isFilledIn =
    text !== undefined && typeof written === 'string' && written.includes(placeholder);
  if (isFilledIn) return { text, pattern: written };
  return { text, pattern: value === pool ? ownName : text };
}

function rankOf({ steps }: Difference): number {
  const rank = ['image', 'replicas'].findIndex((key) => key === steps.at(-1));
  return rank === -1 ? 2 : rank;
}

function likenessOf({ pool, stage, diff, problem }: Member, columns: readonly Column[]): string {
  const values = columns.map(({ values }) => {
    const { pattern, was } = values.get(pool) ?? {};
    return [pattern, was && [was.pattern]];
  });
  const fate = [diff?.change ?? 'none', diff && noteOf(diff), problem?.message];
  return JSON.stringify([stage?.index, fate, values]);
}

function rowOf(
  subject: Subject,
  { rendering }: Fleet,
  members: readonly Member[],
  columns: readonly Column[],
): FleetRow | [] {
  const [first] = members;
  if (first === undefined) return [];
  const { stage, diff, problem, rendered } = first;
  const pools = members.map(({ pool }) => pool);
  const linkTo = (place: Place | undefined, path: Path): FleetCell['sources'] =>
    place ? [{ ...subject.locate(place, path), pools }] : [];
  const places = { resource: subject.place, overrider: rendering.overrider?.place };
  return {
    pools,
    stage: stage && {
      text: stage.name,
      sources: linkTo(stage.plan, ['spec', 'stages', stage.index, 'name']),
    },
    change: diff?.change === 'none' ? undefined : diff?.change,
    note: diff && noteOf(diff),
    problem: problem && {
      text: problem.message,
      sources: linkTo(problem.overrider ? places.overrider : places.resource, problem.path),
    },
    cells: rendered ? columns.map((column) => cellOf(subject, column, pools, places)) : [],
  };
}

function cellOf(
  { resource, locate }: Subject,
  column: Column,
  pools: readonly string[],
  places: Partial<Record<Origin['source'], Place>>,
): FleetCell {
  const values = pools.flatMap((pool) => {
    const value = column.values.get(pool);
    return value ? { ...value, pool } : [];
  });
  const set = values.filter(({ text }) => text !== undefined);
  const byOrigin = groupBy(set, ({ origin }) => [JSON.stringify(origin)]);
  const sources = [...byOrigin.values()].flatMap((alike) => {
    const { source, path } = alike[0].origin;
    const place = places[source];
    return place ? { ...locate(place, path), pools: alike.map(({ pool }) => pool) } : [];
  });
  const template = templateOf(resource);
  const isTweaked = set.some(
    ({ origin }) => origin.source !== 'resource' || !startsWith(origin.path, template.path),
  );
  const text = commonText(values);
  const examples = values
    .filter((value) => value.text !== text)
    .slice(0, mostExamples)
    .map((value) => `${value.pool}: ${value.text ?? ''}`);
  const before = values.flatMap(({ was }) => was ?? []);
  const was = before.length > 0 ? { text: commonText(before) } : undefined;
  return { text, was, isTweaked, examples, sources };
}

/** The value itself where all the pools have the same, and otherwise what it is made from. */
function commonText(values: readonly Pick<Value, 'text' | 'pattern'>[]): string | undefined {
  const [first] = values;
  return values.every(({ text }) => text === first?.text) ? first?.text : first?.pattern;
}

import { readFileSync } from 'node:fs';
import { formatPath, type Path } from '@yurt-toolkit/core/model';
import { readDocument } from '@yurt-toolkit/core/yaml';
import { findDefinition, hasField, type Release, type Shape } from '@yurt-toolkit/schemas';
import type { Loose } from '../oracle/seeds.js';
import { type Case, digest, distinct, sharedPools } from './case.js';

/** How many mutants of each family in `seeds.yaml` a release gets, in about 1,000. */
const counts: Record<Release, Record<string, number>> = {
  '0.6': {
    'alpha-sets': 330,
    'alpha-sets-with-more': 20,
    'united-deployments': 100,
    'idle-alpha-sets': 20,
    'idle-daemons': 20,
    daemons: 250,
    'alpha-pools': 150,
    'beta-pools': 150,
  },
  '1.3': {
    'alpha-sets': 300,
    'alpha-sets-with-more': 200,
    'idle-alpha-sets': 40,
    'idle-daemons': 20,
    daemons: 250,
    'alpha-pools': 120,
    'beta-pools': 130,
  },
  '1.4': {
    'alpha-sets': 250,
    'alpha-sets-with-more': 170,
    'idle-alpha-sets': 40,
    'idle-daemons': 20,
    daemons: 160,
    'daemon-overriders': 40,
    'set-overriders': 120,
    'alpha-pools': 100,
    'beta-pools': 120,
    'alpha-platform-admins': 40,
  },
  '1.5': {
    sets: 430,
    'idle-sets': 40,
    'idle-daemons': 20,
    'alpha-sets': 70,
    daemons: 160,
    'daemon-overriders': 110,
    'alpha-pools': 80,
    'beta-pools': 120,
    'alpha-platform-admins': 30,
  },
  '1.6': {
    sets: 400,
    'idle-sets': 40,
    'idle-daemons': 20,
    'stateful-sets': 60,
    'alpha-sets': 70,
    daemons: 160,
    'daemon-overriders': 110,
    'alpha-pools': 80,
    'beta-pools': 120,
    'beta-platform-admins': 30,
  },
  '1.7': {
    sets: 500,
    'idle-sets': 40,
    'stateful-sets': 100,
    'alpha-sets': 70,
    'alpha-pools': 60,
    'beta-pools': 90,
    'leader-pools': 150,
    'beta-platform-admins': 30,
  },
};

const strings = ['', 'a', 'web', 'Not Valid', 'a.b', 'a/b', 'east', 'x'.repeat(64), 'é<1>'];
const pools = ['east', 'west', 'hub', 'nowhere', '*', '-east'];
const container = '/spec/template/spec/containers/0';
const stringsByField: Record<string, readonly string[]> = {
  pools,
  nodepools: pools,
  poolName: pools,
  values: [...pools, 'a', 'b'],
  key: ['zone', 'tier', 'site', 'app', 'apps.openyurt.io/nodepool'],
  operator: ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Equal'],
  effect: ['NoSchedule', 'NoExecute', 'PreferNoSchedule'],
  version: ['napa', 'minnesota', 'levski', 'v1', '3.1'],
  path: [
    ...['/spec/replicas', '/spec/paused', '/spec/strategy', '/spec/strategy/type'],
    ...['/metadata/labels', '/metadata/labels/site', '/spec/template/metadata/labels/site'],
    ...['/spec/template/spec/nodeSelector/disk', '/spec/template/spec/tolerations'],
    ...[
      '/env/0',
      '/env/0/value',
      '/env/5',
      '/env',
      '/ports',
      '/image',
      '/args/-',
      '/resources',
    ].map((rest) => container + rest),
  ],
};
const numbers = [-1, 0, 0, 1, 1, 2, 5, 100, 70_000];
const others = {
  boolean: [true, false],
  quantity: ['0', '0.5', '1500m', '2Gi', '1e3', '0.0001', 1],
  'int-or-string': [0, 1, 8080, '25%', 'http'],
  any: ['web', '', 2, true, null, {}, [], { name: 'A', value: 'b' }, { site: '{{nodepool-name}}' }],
};
/** The server writes these, or they say which object this is. */
const untouched = new Set([
  ...['apiVersion', 'status', 'managedFields', 'creationTimestamp', 'deletionTimestamp'],
  ...['ownerReferences', 'finalizers', 'uid', 'resourceVersion', 'selfLink', 'generation'],
  ...['deletionGracePeriodSeconds', 'legacy'],
]);

interface Slot {
  readonly path: Path;
  readonly holder: Loose;
  readonly shape: Shape;
}

/** Changes one resource. Each mutant has numbers of its own, so a new field moves few others. */
class Mutation {
  private state: number;

  constructor(seed: string) {
    this.state = parseInt(digest(seed, 5), 36) + 1;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)]!;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  /** Lehmer's generator. */
  private below(limit: number): number {
    this.state = (this.state * 48_271) % 0x7fff_ffff;
    return this.state % limit;
  }

  /** Says what it did. */
  apply(resource: Loose): string {
    const { fields } = findDefinition(resource.apiVersion, resource.kind)!.shape;
    const slots = ['spec', 'subject', 'entries'].flatMap((key) =>
      fields.has(key) ? slotsOf(resource, [key], fields.get(key)!.shape) : [],
    );
    // Kubernetes' own checks of a pod are measured elsewhere, so half stay outside the pod.
    const outer = slots.filter(({ path }) => !path.includes('template'));
    if (outer.length === 0) return 'nothing left to change';
    const { path, holder, shape } = this.pick(this.oneIn(2) ? outer : slots);
    const step = path.at(-1)!;
    const field = String(path.findLast((each) => typeof each === 'string'));
    if (this.oneIn(6)) {
      if (typeof step === 'number') holder.splice(step, 1);
      else Reflect.deleteProperty(holder, step);
      return `${formatPath(path)} removed`;
    }
    if (['object', 'array', 'map'].includes(shape.type) && !this.oneIn(8)) {
      const added = this.extend(holder[step], shape, field);
      return `${formatPath([...path, added])} = ${JSON.stringify(holder[step][added])}`;
    }
    holder[step] = this.make(shape, field);
    return `${formatPath(path)} = ${JSON.stringify(holder[step])}`;
  }

  private extend(value: Loose, shape: Shape, field: string): string | number {
    if (shape.type === 'array') {
      const repeats = value.length > 0 && this.oneIn(2);
      return value.push(repeats ? copy(this.pick(value)) : this.make(shape.items, field)) - 1;
    }
    const choices: [string, Shape][] =
      shape.type === 'map'
        ? ['app', 'zone', 'extra', 'cpu', 'Not Valid'].map((key) => [key, shape.values])
        : fieldsOf(shape);
    const absent = choices.filter(([key]) => !(key in value));
    const [key, inner] = this.pick(absent.length > 0 ? absent : choices);
    value[key] = this.make(inner, key);
    return key;
  }

  private make(shape: Shape, field: string): unknown {
    switch (shape.type) {
      case 'object':
      case 'map':
      case 'array': {
        const value = shape.type === 'array' ? [] : {};
        for (let parts = 0; parts < 3 && !this.oneIn(3); parts++) this.extend(value, shape, field);
        return value;
      }
      case 'string': {
        const likely = stringsByField[field] ?? shape.enum ?? shape.suggestions;
        return this.pick(likely && !this.oneIn(4) ? likely : strings);
      }
      case 'integer':
      case 'number':
        return this.pick(numbers);
      default:
        return copy(this.pick<unknown>(others[shape.type]));
    }
  }
}

function fieldsOf(shape: Shape): [string, Shape][] {
  return [...(shape.type === 'object' ? shape.fields : [])]
    .filter(([, field]) => hasField(field, { openyurt: 'embedded', kubernetes: 34 }))
    .filter(([name, field]) => !untouched.has(name) && !field.embeddedOnly)
    .map(([name, field]): [string, Shape] => [name, field.shape])
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

function slotsOf(holder: Loose, path: Path, shape: Shape): Slot[] {
  const value = holder[path.at(-1)!];
  if (value === undefined) return [];
  const inner = (step: string | number, of: Shape): Slot[] => slotsOf(value, [...path, step], of);
  let below: Slot[] = [];
  if (shape.type === 'array') below = [...value.keys()].flatMap((at) => inner(at, shape.items));
  if (shape.type === 'map') below = Object.keys(value).flatMap((key) => inner(key, shape.values));
  if (shape.type === 'object') {
    below = Object.keys(value)
      .filter((key) => !untouched.has(key))
      .flatMap((key) => inner(key, shape.fields.get(key)!.shape));
  }
  return [{ path, holder, shape }, ...below];
}

function copy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

const text = readFileSync(new URL('seeds.yaml', import.meta.url), 'utf8');
const families: Record<string, Loose[][]> = (readDocument(text).value as Loose).families;

/** A copy of one of a family's seeds, whose resources have this name. */
export function seedOf(family: string, name: string, index = 0): Loose[] {
  return copy(families[family]![index]!).map(({ subject, ...resource }) => ({
    ...resource,
    metadata: { name },
    ...(subject && { subject: { ...subject, name } }),
  }));
}

/** A series that all releases share. It is made as far as it is asked for. */
function* seriesOf(family: string, seed: number): Generator<Case, never> {
  const tried = new Set<string>();
  for (let number = 0; ; number++) {
    const mutation = new Mutation(`${seed} ${family} ${number}`);
    const index = mutation.pick([...families[family]!.keys()]);
    // Webhooks let PlatformAdmins of one name share a pool. Overriders act across namespaces.
    const name = family.endsWith('admins')
      ? 'edgex'
      : `${family.slice(0, 1)}${digest([family, number], 6)}`;
    const objects = seedOf(family, name, index);
    const mutant = copy(objects[0]);
    const changes = [
      mutation.apply(mutant),
      ...(mutation.oneIn(4) ? [mutation.apply(mutant)] : []),
    ];
    const isEdit = !family.endsWith('admins') && mutation.oneIn(4);
    const description = `${family} ${index}${isEdit ? ', edited' : ''}: ${changes.join('; ')}`;
    if (tried.has(description) || JSON.stringify(mutant) === JSON.stringify(objects[0])) continue;
    tried.add(description);
    const pools = family.endsWith('pools') ? [] : sharedPools;
    yield isEdit
      ? { name: description, pools, objects, edit: mutant }
      : { name: description, pools, objects: objects.with(0, mutant) };
  }
}

const made = new Map<string, { cases: Case[]; series: Generator<Case, never> }>();

/** The same seed gives the same mutants. With another total, each family keeps its share. */
export function mutantsFor(release: Release, seed: number, total = 1000): Case[] {
  const mutants = Object.entries(counts[release]).flatMap(([family, share]) => {
    const count = Math.ceil((share * total) / 1000);
    const key = `${family} ${seed}`;
    if (!made.has(key)) made.set(key, { cases: [], series: seriesOf(family, seed) });
    const { cases, series } = made.get(key)!;
    while (cases.length < count) cases.push(series.next().value);
    return cases.slice(0, count);
  });
  return distinct(mutants);
}

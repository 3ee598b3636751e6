// A small fleet for the planner to run: its users, its sites, Kubernetes and a controller that crashes.
import { rolloutKeys, stageOf, type Strategy, strategyOf } from '../../../kinds/index.js';
import { planRollout, recordAmong, recordKey, recordText } from '../index.js';
import type { PoolAction, PoolUpdate, Rollout, RolloutPool } from '../index.js';

export const minute = 60_000;

export interface Version {
  readonly number: number;
  /** `crashing` is ready for one minute. */
  readonly quality: 'good' | 'never-ready' | 'crashing' | 'refused';
}

export interface Pods {
  version: Version;
  template: string;
  update?: PoolUpdate;
  /** What it ran before that update. */
  before?: Pods;
  writtenAt: number;
  /** The minutes for which it has been online since then. */
  age: number;
}

export interface Site {
  readonly name: string;
  readonly stage: number;
  readonly minutesToStart: number;
  tweak: number;
  replicas: number;
  isOffline: boolean;
  onlineSince: number;
  pods?: Pods;
}

export class World {
  now = 1_000 * minute;
  version: Version = { number: 0, quality: 'good' };
  readonly versions = [this.version];
  sites: Site[] = [];
  annotations: Record<string, string> = {};
  hasPlan = true;
  rollout!: Rollout;
  private stored = '';
  private refusals = new Map<string, string>();
  private joined = 0;
  readonly strategy: Strategy;

  constructor(spec: object) {
    const { strategy, faults } = strategyOf({ spec } as never);
    if (faults.length > 0) throw new Error(faults[0].message);
    this.strategy = strategy;
  }

  join(group: number, minutesToStart = 1): Site {
    const name = `site-${this.joined++}`;
    const stage = stageOf(this.strategy, { name, labels: { group: String(group) } });
    const site = {
      name,
      stage,
      minutesToStart,
      tweak: 0,
      replicas: 1,
      isOffline: false,
      onlineSince: 0,
    };
    this.sites.push(site);
    return site;
  }

  edit(quality: Version['quality'] = 'good'): void {
    this.version = { number: this.versions.length, quality };
    this.versions.push(this.version);
    this.refusals.clear();
  }

  setOffline(site: Site, isOffline: boolean): void {
    if (site.isOffline && !isOffline) site.onlineSince = this.now;
    site.isOffline = isOffline;
  }

  steer(key: keyof typeof rolloutKeys, value: string | undefined): void {
    this.annotations = { ...this.annotations, [rolloutKeys[key]]: value ?? '' };
  }

  wanted(site: Site, version = this.version): string {
    return `v${version.number}.${site.tweak}`;
  }

  isReady({ pods, minutesToStart }: Site): boolean {
    if (pods === undefined || pods.age < minutesToStart) return false;
    const { quality } = pods.version;
    return quality === 'good' || (quality === 'crashing' && pods.age === minutesToStart);
  }

  tick(): void {
    this.now += minute;
    for (const { pods, isOffline } of this.sites) if (pods && !isOffline) pods.age++;
  }

  /** Decides, and stores the record. Only its text outlives a pass, as on a cluster. */
  decide(): Rollout {
    const holder = { metadata: { annotations: { [recordKey]: this.stored } } };
    const revision = String(this.version.number);
    this.rollout = planRollout({
      strategy: this.hasPlan ? this.strategy : 'There is no plan.',
      pools: this.sites.map((site) => this.poolOf(site)),
      revision,
      source: revision,
      annotations: this.annotations,
      record: this.stored ? recordAmong([holder as never])?.record : undefined,
      now: this.now,
    });
    this.stored = recordText(this.rollout.record, 1);
    if (this.rollout.record.halt) this.refusals.clear();
    return this.rollout;
  }

  /** The writes that follow from the last decision. */
  writes(): { site: Site; action: PoolAction }[] {
    return this.rollout.stages
      .flatMap(({ pools }) => pools)
      .filter(({ pool, action }) => action !== 'keep' || pool.workload === undefined)
      .map(({ pool, action }) => ({
        site: this.sites.find(({ name }) => name === pool.name)!,
        action,
      }));
  }

  write(site: Site, action: PoolAction): void {
    const { record } = this.rollout;
    const fresh = { writtenAt: this.now, age: 0 };
    if (action !== 'update') {
      const version = this.versions[Number(record.completed.revision)];
      const { before = { version, template: this.wanted(site, version) } } = site.pods ?? {};
      site.pods = { version: before.version, template: before.template, ...fresh };
    } else if (this.version.quality === 'refused') {
      this.refusals.set(site.name, 'It is refused.');
    } else {
      const before = site.pods?.update?.base === record.base ? site.pods.before : site.pods;
      const update = {
        base: record.base,
        before: before?.template,
        since: this.now,
        replicas: site.replicas,
      };
      const marks = record.id === record.base ? {} : { update, before };
      site.pods = { version: this.version, template: this.wanted(site), ...marks, ...fresh };
    }
  }

  crash(): void {
    this.refusals.clear();
  }

  /** One pass of the controller. */
  pass(): Rollout {
    this.decide();
    for (const { site, action } of this.writes()) this.write(site, action);
    return this.rollout;
  }

  run(minutes: number): Rollout {
    for (let left = minutes; left > 0; left--) {
      this.pass();
      this.tick();
    }
    return this.pass();
  }

  private poolOf(site: Site): RolloutPool {
    const { name, stage, isOffline, onlineSince, pods, replicas } = site;
    const ready = this.isReady(site) ? replicas : 0;
    const progress = {
      wanted: replicas,
      existing: replicas,
      updated: replicas,
      exempt: 0,
      ready,
      availablePods: ready,
      available: '',
      observed: pods?.writtenAt !== this.now,
    };
    const workload = pods && {
      template: pods.template,
      update: pods.update,
      revision: String(pods.version.number),
      progress,
    };
    return {
      name,
      stage,
      isOffline,
      onlineSince,
      wanted: this.wanted(site),
      refusal: this.refusals.get(name),
      workload,
    };
  }
}

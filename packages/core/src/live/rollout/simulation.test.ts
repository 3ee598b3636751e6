// Random histories, judged by what happens at the sites and not by what the planner says of them.
import { expect, it } from 'vitest';
import { amountOf, rolloutKeys } from '../../kinds/index.js';
import { minute, type Site, World } from './testing/world.js';

const histories = Number(process.env.YURT_TEST_HISTORIES ?? 400);

function diceFor(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: <T>(...choices: T[]) => choices[below(choices.length)] };
}

class History {
  private readonly dice;
  private readonly world;
  /** Of the stages, since the last edit: whether one may count as passed, and since when it has had a ready pool. */
  private cleared: boolean[] = [];
  private readySince: (number | undefined)[] = [];
  private approved = new Set<number>();
  /** The stages that had no workload at some time since the version was written. */
  private wasEmpty = new Set<number>();
  /** The versions that have reached every stage. */
  private readonly proven = new Set([0]);
  private isStopped = false;

  constructor(
    seed: number,
    private readonly seen: Record<string, number>,
  ) {
    const { below, pick } = (this.dice = diceFor(seed));
    const stages = Array.from({ length: 1 + below(3) }, (_, group) => ({
      name: `stage-${group}`,
      nodepoolSelector: { matchLabels: { group: String(group) } },
      maxConcurrent: pick<number | string>(1, 2, '50%', '100%'),
      soak: pick('0s', '2m', '3m'),
      approval: below(4) === 0,
    }));
    this.world = new World({
      stages,
      maxFailures: pick<number | string>(0, 0, 1, '50%'),
      deadline: '4m',
      offline: pick('defer', 'defer', 'wait'),
      onFailure: pick('halt', 'rollback'),
    });
    for (let left = 2 + below(9); left > 0; left--) this.join();
    this.world.run(4);
  }

  play(): void {
    this.edit();
    for (let step = 0; step < 40; step++) {
      if (this.dice.below(3) === 0) this.disturb();
      this.control(this.dice.below(10) === 0);
      this.world.tick();
    }
    this.heal();
  }

  private join(): void {
    this.world.join(this.dice.below(4), 1 + this.dice.below(3));
  }

  private edit(
    quality = this.dice.pick('good', 'good', 'good', 'never-ready', 'crashing', 'refused' as const),
  ): void {
    this.world.edit(quality as never);
    this.wasEmpty.clear();
    this.beginAgain();
  }

  private beginAgain(): void {
    [this.cleared, this.readySince, this.isStopped] = [[], [], false];
    this.approved.clear();
  }

  private approve(): void {
    const { current, approval, stages } = this.world.decide();
    if (current?.state !== 'awaiting-approval' || approval === undefined) return;
    this.world.steer('approved', approval);
    this.approved.add(stages.indexOf(current));
  }

  /** A stage that has lost its change, as when the changed pool left, waits for a person. */
  private waiveSpared(): void {
    const { current, approval } = this.world.rollout;
    if (current?.state !== 'unproven' || current.counts.unchanged < current.pools.length) return;
    this.world.steer('approved', approval);
    this.count('spared');
  }

  private resume(): void {
    const { world } = this;
    world.steer('paused', undefined);
    if (!world.decide().record.halt) return;
    world.steer('retried', world.rollout.record.id);
    this.beginAgain();
  }

  private disturb(): void {
    const { world, dice } = this;
    const site = dice.pick(...world.sites);
    const toggle = () => world.setOffline(site, !site.isOffline);
    const approve = () => this.approve();
    dice.pick<() => unknown>(
      ...[toggle, toggle, toggle, approve, approve],
      () => this.edit(),
      () => {
        const completed = world.versions[Number(world.rollout.record.completed.revision)];
        if (world.version === completed) return;
        world.version = completed;
        world.crash();
        this.beginAgain();
      },
      () => {
        site.tweak++;
        this.beginAgain();
      },
      () => this.join(),
      () => world.sites.length > 1 && world.sites.splice(world.sites.indexOf(site), 1),
      () => (site.pods = undefined),
      () => (site.replicas = dice.below(3)),
      () => world.steer('paused', 'true'),
      () => this.resume(),
      () => this.resume(),
      () => world.steer('aborted', world.rollout.record.id),
      () => (world.hasPlan = !world.hasPlan || dice.below(2) === 0),
    )();
  }

  private control(crashes: boolean): void {
    const { world } = this;
    this.observe();
    const { phase, record } = world.decide();
    this.count(phase);
    if (record.halt === undefined) this.isStopped = false;
    if (record.isComplete) this.noteCompletion();
    const writes = world.writes();
    for (const { site, action } of crashes ? writes.slice(0, this.dice.below(3)) : writes) {
      if (action === 'update') this.checkStart(site);
      world.write(site, action);
    }
    this.isStopped = record.halt !== undefined;
    if (crashes) world.crash();
    else if (record.halt?.isRolledBack && world.hasPlan) {
      this.count('rolled back');
      const isBack = world.sites.every(({ pods }) => this.proven.has(pods!.version.number));
      check(isBack, 'A pool was not rolled back.');
    }
  }

  private noteCompletion(): void {
    const { version, strategy } = this.world;
    if (this.proven.has(version.number)) return;
    const hasEarned = (_: unknown, index: number) =>
      this.wasEmpty.has(index) || version.quality === 'crashing' || this.cleared[index];
    check(strategy.stages.every(hasEarned), 'A version completed before its stages.');
    this.proven.add(version.number);
  }

  /** Notes which stages have earned their pass. */
  private observe(): void {
    const { world } = this;
    for (const [index, { soak }] of world.strategy.stages.entries()) {
      const sites = world.sites.filter(({ stage }) => stage === index);
      if (!sites.some(({ pods }) => pods)) this.wasEmpty.add(index);
      const isCurrent = (site: Site) => site.pods?.template === world.wanted(site);
      const live = sites.filter((site) => !site.isOffline && site.replicas > 0);
      const isReady = live.some((site) => isCurrent(site) && world.isReady(site));
      const since = (this.readySince[index] = isReady
        ? (this.readySince[index] ?? world.now)
        : undefined);
      const isOut = sites.every((site) => site.isOffline || isCurrent(site));
      const isKnown = this.proven.has(world.version.number);
      if (sites.length === 0 || (isOut && (isKnown || world.now - (since ?? Infinity) >= soak))) {
        this.cleared[index] = true;
      }
    }
  }

  private checkStart(site: Site): void {
    const { world } = this;
    const { strategy, version, rollout } = world;
    check(world.hasPlan, 'A pool changed without a plan.');
    // A revert goes out at once.
    if (rollout.record.id === rollout.record.base) return;
    this.count('started');
    check(!this.isStopped, 'A pool started after a halt.');
    const stage = strategy.stages[site.stage];
    for (let earlier = 0; earlier < site.stage; earlier++) {
      if (this.wasEmpty.has(earlier)) continue;
      const isSlip = version.quality === 'crashing' && strategy.stages[earlier].soak === 0;
      check(version.quality === 'good' || isSlip, 'A failed canary spread.');
      check(
        this.cleared[earlier] === true || version.quality !== 'good',
        'A pool changed before its stage.',
      );
    }
    if (site.pods === undefined) return;

    if (site.isOffline) {
      // It is taken off an edit that was given up, even so.
      return check(site.pods.update?.base === rollout.record.base, 'An offline pool was updated.');
    }
    check(world.annotations[rolloutKeys.paused] !== 'true', 'A pool started in a pause.');
    const isNew = !this.proven.has(version.number) && !this.wasEmpty.has(site.stage);
    if (stage.approval && isNew && site.pods.template !== world.wanted(site)) {
      const isAlone = !world.sites.some(
        (other) => other.stage === site.stage && other.pods?.version === version,
      );
      check(this.approved.has(site.stage) || !isAlone, 'A stage started without approval.');
    }
    const members = world.sites.filter((other) => other.stage === site.stage);
    const changing = members.filter(
      ({ pods, isOffline, replicas, minutesToStart, ...other }) =>
        other.name !== site.name &&
        pods?.update?.before !== undefined &&
        pods.update.replicas > 0 &&
        pods.version === version &&
        pods.template === world.wanted(other as Site) &&
        pods.update.base === rollout.record.base &&
        !isOffline &&
        replicas > 0 &&
        pods.age < minutesToStart,
    );
    const most = Math.max(1, amountOf(stage.maxConcurrent, members.length));
    check(changing.length < most, 'More than maxConcurrent pools change at once.');
  }

  /** With healthy pools and a good version, the rollout must end. */
  private heal(): void {
    const { world } = this;
    world.hasPlan = true;
    for (const site of world.sites) {
      world.setOffline(site, false);
      site.replicas ||= 1;
    }
    if (world.version.quality !== 'good') this.edit('good');
    this.resume();
    const end = world.now + (20 + 4 * world.sites.length) * minute;
    const isOver = () =>
      world.rollout.phase === 'complete' &&
      world.sites.every(
        (site) => site.pods?.template === world.wanted(site) && world.isReady(site),
      );
    do {
      check(world.now < end, 'The rollout does not end.');
      this.approve();
      this.waiveSpared();
      this.control(false);
      world.tick();
    } while (!isOver());
  }

  private count(what: string): void {
    this.seen[what] = (this.seen[what] ?? 0) + 1;
  }
}

function check(holds: boolean, complaint: string): void {
  if (!holds) throw new Error(complaint);
}

it(`keeps its promises over ${histories} histories`, { timeout: 30_000 + histories * 20 }, () => {
  const seen: Record<string, number> = {};
  const broken: string[] = [];
  for (let seed = 0; seed < histories && broken.length < 10; seed++) {
    try {
      new History(seed, seen).play();
    } catch (error) {
      broken.push(`Seed ${seed}: ${(error as Error).message}`);
    }
  }
  expect(broken).toEqual([]);
  expect(seen.spared ?? 0).toBeLessThan(histories / 100);
  const phases = ['progressing', 'paused', 'failed', 'aborted', 'no-plan', 'complete'];
  for (const what of [...phases, 'started', 'rolled back']) {
    expect(seen[what], what).toBeGreaterThan(histories / 10);
  }
});

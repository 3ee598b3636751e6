// Whether any pod restarted needlessly. docs/accuracy.md states the rules.
import { isDeepStrictEqual } from 'node:util';
import { revisionLabel } from '../controller/namespace.js';
import { dissect, expectedWorkload, selects } from './expected.js';
import { canary, hasPlan, isBad, type Json, shops } from './fleet.js';
import { isPodReady, isWorkload, placeOf, type State, type Write } from './state.js';

/** What has happened to one resource in one pool since the resource was last at rest. */
class Account {
  /** Each allows the controller one restart, or one deletion. */
  restarts = 0;
  deletions = 0;
  /** Whether Kubernetes has had a reason to delete a ready pod. */
  mayLosePods = false;
  /** The pod template that is asked for now. Absent if the pool is not selected. */
  wanted: Json;
  readonly resourceVersions: Json[] = [];
  readonly poolVersions: Json[] = [];
  /** A plan that comes later takes these for what the pool runs. */
  readonly unmarkedTemplates: Json[] = [];
  /** The workload as it was before the hand edits that are yet to be repaired. */
  beforeHandEdits: Json;

  /** Resources and pools are watched apart, so any version of one may meet any of the other. */
  wasAskedFor(template: Json): boolean {
    const renders = this.resourceVersions.flatMap((resource) =>
      this.poolVersions.map((pool) => expectedWorkload(resource, pool).spec.template),
    );
    return [...renders, ...this.unmarkedTemplates].some((one) => isDeepStrictEqual(one, template));
  }
}

const podsOf = (workload: Json): Json => dissect(workload).rendered.spec.template;
const revisionOf = ({ metadata }: Json): string => metadata.labels?.[revisionLabel];

/** Judges each write to the cluster, after `state` has taken it in. */
export class RestartAudit {
  readonly violations: string[] = [];
  readonly counts = { restarts: 0, deletions: 0, pods: 0 };
  private readonly accounts = new Map<string, Account>();
  private readonly rolledBack = new Set<string>();

  constructor(private readonly state: State) {}

  see(write: Write): void {
    const object = write.after ?? write.before;
    const { kind, metadata } = object;
    if (kind === 'NodePool') {
      for (const resource of this.state.resources) this.seeEdit(resource, metadata.name);
    } else if (kind.startsWith('YurtApp')) {
      for (const pool of [canary, ...shops]) this.seeEdit(object, pool);
    } else if (kind === 'ControllerRevision') this.seeRollout(metadata.ownerReferences[0].name);
    else if (kind === 'Pod') this.seePod(write);
    else if (isWorkload(object)) this.seeWorkload(write);
  }

  /** For a resource that is at rest: what came before explains no later restart. */
  forget(resource: string): void {
    for (const pool of [canary, ...shops]) {
      this.accounts.delete(`${resource}/${pool}`);
      this.seeEdit(this.state.resource(resource), pool);
      this.account({ resource, pool }).restarts = 0;
    }
  }

  wasAskedFor(workload: Json): boolean {
    return this.account(placeOf(workload)).wasAskedFor(podsOf(workload));
  }

  private account({ resource, pool }: { resource: string; pool: string }): Account {
    const key = `${resource}/${pool}`;
    if (!this.accounts.has(key)) this.accounts.set(key, new Account());
    return this.accounts.get(key)!;
  }

  private seeEdit(resource: Json, name: string): void {
    const account = this.account({ resource: resource.metadata.name, pool: name });
    const pool = this.state.find('NodePool', name);
    addVersion(account.resourceVersions, resource);
    if (pool) addVersion(account.poolVersions, pool);
    const isSelected = pool !== undefined && selects(resource.spec, pool);
    const wanted = isSelected ? expectedWorkload(resource, pool).spec.template : undefined;
    if (isDeepStrictEqual(wanted, account.wanted)) return;
    account.wanted = wanted;
    if (isSelected) account.restarts++;
    else account.deletions++;
  }

  /** A rollback takes the updated pools back, and its end takes them forward again. */
  private seeRollout(resource: string): void {
    const [latest] = this.state
      .all('ControllerRevision')
      .filter(({ metadata }) => metadata.ownerReferences[0].name === resource)
      .map(({ metadata }) => JSON.parse(metadata.annotations?.['yurt-toolkit/rollout'] ?? '{}'))
      .sort((left, right) => (right.serial ?? 0) - (left.serial ?? 0));
    const isRolledBack = latest?.halt?.isRolledBack === true;
    if (isRolledBack === this.rolledBack.has(resource)) return;
    if (isRolledBack) this.rolledBack.add(resource);
    else this.rolledBack.delete(resource);
    for (const pool of [canary, ...shops]) this.account({ resource, pool }).restarts++;
  }

  private seePod({ before, after }: Write): void {
    const isGoing = after === undefined || after.metadata.deletionTimestamp;
    if (!before || before.metadata.deletionTimestamp || !isGoing || !isPodReady(before)) return;
    this.counts.pods++;
    if (!this.account(placeOf(before)).mayLosePods) {
      this.complain(before, 'It was deleted, although its workload had not changed.');
    }
  }

  private seeWorkload({ before, after, isByHand }: Write): void {
    const account = this.account(placeOf(after ?? before));
    if (before?.metadata.deletionTimestamp) return;
    if (after === undefined || after.metadata.deletionTimestamp) {
      account.mayLosePods = true;
      account.beforeHandEdits = undefined;
      if (!isByHand) this.judgeDeletion(before, account);
    } else if (before === undefined) {
      // Before its stage, a new workload gets the last completed revision.
      if (!isDeepStrictEqual(podsOf(after), account.wanted)) account.restarts++;
      this.judgeTemplate(after, account);
    } else {
      const isRestart = !isDeepStrictEqual(before.spec.template, after.spec.template);
      if (isRestart || after.spec.replicas < before.spec.replicas) account.mayLosePods = true;
      if (isByHand) this.seeHandEdit(before, after, account);
      else if (isRestart) this.judgeRestart(before, after, account);
    }
  }

  private seeHandEdit(before: Json, after: Json, account: Account): void {
    const isMarked = after.metadata.annotations?.['yurt-toolkit/rollout-mark'] !== undefined;
    if (!isMarked) account.unmarkedTemplates.push(podsOf(after));
    if (isDeepStrictEqual(podsOf(before), podsOf(after))) return;
    account.restarts++;
    account.beforeHandEdits ??= before;
  }

  private judgeDeletion(workload: Json, account: Account): void {
    this.counts.deletions++;
    if (account.deletions-- <= 0) this.complain(workload, 'It was deleted from a selected pool.');
  }

  private judgeRestart(before: Json, after: Json, account: Account): void {
    this.counts.restarts++;
    if (isDeepStrictEqual(podsOf(before), podsOf(after))) {
      this.complain(after, 'Its pods were restarted, and no rendered field of theirs changed.');
    } else if (account.restarts-- <= 0) {
      this.complain(after, 'Its pods were restarted more often than anything asked for.');
    }
    this.judgeTemplate(after, account);

    // The pods from before a hand edit may still run, and stay only if their labels come back too.
    const original = account.beforeHandEdits;
    account.beforeHandEdits = undefined;
    if (!original || revisionOf(original) !== revisionOf(after)) return;
    const isRelabelled = revisionOf(original.spec.template) !== revisionOf(after.spec.template);
    if (isRelabelled && isDeepStrictEqual(podsOf(original), podsOf(after))) {
      this.complain(after, "The repair of a hand edit changed its pods' revision label.");
    }
  }

  private judgeTemplate(workload: Json, account: Account): void {
    if (!account.wasAskedFor(podsOf(workload))) {
      this.complain(workload, 'It was given a pod template that nothing asked for.');
    }
    const isGuarded = placeOf(workload).pool !== canary && account.resourceVersions.every(hasPlan);
    if (isGuarded && isBad(workload)) this.complain(workload, 'A bad image passed the canary.');
  }

  private complain({ kind, metadata }: Json, complaint: string): void {
    this.violations.push(`${kind} ${metadata.name}: ${complaint}`);
  }
}

/** A new status is no new version. */
function addVersion(versions: Json[], object: Json): void {
  const content = ({ metadata, spec }: Json) => [metadata.labels, metadata.annotations, spec];
  const last = versions.at(-1);
  if (!last || !isDeepStrictEqual(content(last), content(object))) versions.push(object);
}

import { childrenOf } from '../oracle/server.js';
import type { Loose } from '../oracle/seeds.js';
import { type Case, idOf, withOwnNames, storedVersionOf } from './case.js';
import { type Lab, probeName } from './lab.js';

/**
 * `ends`: the manager's process ends. `panics`: it recovers, in each pass. `fails`: its controller
 * reports an error, or the server refuses a pod, claim or node that follows from the case.
 */
export type Verdict = 'refused' | 'ends' | 'panics' | 'fails' | 'runs';

/** What became of a case, or of its edit if it has one. */
export interface Observation {
  verdict: Verdict;
  /** The manager's or the server's words, for whoever looks into a difference. */
  reason?: string;
  /** The objects as they were admitted, in the version that the release stores. */
  stored: Loose[];
  workloads: Loose[];
  workloadsBeforeEdit?: Loose[];
  /** The name of each owner's newest ControllerRevision, and its data. */
  revisions: Record<string, unknown>;
}

/** Lines that say nothing of the case: a stale cache, or objects that were cleared away. */
const noise =
  /has been modified|already exists|Operation cannot be fulfilled|" not found|Update the status of|could not init framework|http: panic serving|http2: panic serving/;
/** Raven's controllers complain by themselves. A case may be called "gateway" too. */
const ofOthers = new RegExp(`gateway[-_]|${probeName}`);
const complaint = /^E\d{4} |^W\d{4} .*error|\tERROR\t/;

/** One case on its way through a manager, beside others. */
class Trial {
  readonly observation: Observation = { verdict: 'runs', stored: [], workloads: [], revisions: {} };
  readonly case: Case;
  private readonly id: string;

  constructor(
    private readonly lab: Lab,
    given: Case,
    private readonly isAlone: boolean,
  ) {
    this.id = idOf(given);
    this.case = withOwnNames(given);
  }

  get isAdmitted(): boolean {
    return this.observation.verdict !== 'refused';
  }

  createPools(): Promise<void> {
    return this.admit(this.case.objects.filter(({ kind }) => kind === 'NodePool'));
  }

  /** An overrider comes before its subject, whose workloads then have it from the start. */
  async createOthers(isDryRun = false): Promise<void> {
    const others = this.case.objects.filter(({ kind }) => kind !== 'NodePool');
    for (const name of new Set(others.map(({ metadata }) => metadata?.namespace))) {
      if (name) await this.lab.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    }
    const isOverrider = ({ kind }: Loose): number => Number(kind === 'YurtAppOverrider');
    await this.admit(
      others.toSorted((a, b) => isOverrider(b) - isOverrider(a)),
      isDryRun,
    );
  }

  /** A NodePool does nothing until it has a node. */
  async addNode(): Promise<void> {
    const [pool] = this.observation.stored;
    if (!this.isAdmitted || this.case.objects.some(({ kind }) => kind !== 'NodePool')) return;
    const labels = { 'apps.openyurt.io/desired-nodepool': pool.metadata.name };
    const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: this.id, labels } };
    const { status, body } = await this.lab.create(node);
    if (status !== 201) this.conclude('fails', body.message);
  }

  async edit(): Promise<void> {
    const { observation } = this;
    Object.assign(observation, { verdict: 'runs', workloadsBeforeEdit: observation.workloads });
    await this.noteAdmission(0, await this.lab.replace(this.case.edit));
  }

  note(workloads: Loose[], revisions: Loose[], log: string[]): void {
    if (!this.isAdmitted) return;
    const isOwn = ({ metadata }: Loose): boolean => metadata.namespace.startsWith(this.id);
    const ordered = revisions.filter(isOwn).sort((a, b) => a.revision - b.revision);
    const newest = new Map(ordered.map((each) => [each.metadata.ownerReferences?.[0].uid, each]));
    this.observation.workloads = workloads.filter(isOwn);
    this.observation.revisions = Object.fromEntries(
      [...newest.values()].map(({ metadata, data }) => [metadata.name, data]),
    );
    const lines = log.filter(
      (line) => line.includes(this.id) || (this.isAlone && !ofOthers.test(line)),
    );
    const panic = lines.find((line) => /\bpanic\b/.test(line));
    const failure = lines.find((line) => !/\bpanic\b/.test(line));
    if (!this.lab.manager.isRunning) this.conclude('ends', panic);
    else if (failure) this.conclude('fails', failure);
    else if (panic) this.conclude('panics', panic);
    else if (this.lacksEdgex()) this.conclude('fails', 'Only yurt-iot-dock was installed.');
  }

  /** No controller makes them here, so they are tried as dry runs. */
  async tryPods(): Promise<void> {
    if (this.case.objects[0].kind === 'PlatformAdmin') return;
    const { workloads, stored } = this.observation;
    const children = workloads.flatMap((workload) => childrenOf(workload));
    for (const child of [...children, ...stored.flatMap(neededBy)]) {
      if (!['runs', 'panics'].includes(this.observation.verdict)) return;
      const metadata = { ...child.metadata, namespace: 'default' };
      const { status, body } = await this.lab.create({ ...child, metadata }, true);
      if (status !== 201) this.conclude('fails', body.message);
    }
  }

  private lacksEdgex(): boolean {
    const { workloads } = this.observation;
    const isDock = ({ metadata }: Loose): boolean => metadata.name.includes('iot-dock');
    return workloads.length > 0 && workloads.every(isDock);
  }

  private async admit(objects: Loose[], isDryRun = false): Promise<void> {
    for (const object of objects) {
      if (!this.isAdmitted) return;
      // Created at once, they crash some managers by chance. A trait's case shows that.
      const followsAdmin = this.observation.stored.some(({ kind }) => kind === 'PlatformAdmin');
      if (followsAdmin && object.kind === 'PlatformAdmin') await this.lab.settle(30);
      let response = await this.lab.create(object, isDryRun);
      if (response.status === 409 && !isDryRun) response = await this.lab.replace(object);
      await this.noteAdmission(this.case.objects.indexOf(object), response);
    }
  }

  private async noteAdmission(index: number, { status, body }: Loose): Promise<void> {
    if (status >= 300) return this.conclude('refused', body.message);
    const version = storedVersionOf(body.kind, this.lab.release);
    this.observation.stored[index] =
      version === body.apiVersion ? body : await this.lab.get(body, version);
  }

  private conclude(verdict: Verdict, reason: string | undefined): void {
    Object.assign(this.observation, { verdict, reason: reason?.slice(0, 700) });
  }
}

/** A static pod, which a kubelet checks as the server does any other, or a node that could lead. */
function neededBy({ kind, spec }: Loose): Loose[] {
  if (kind === 'YurtStaticSet') return [{ apiVersion: 'v1', kind: 'Pod', ...spec.template }];
  if (!spec?.enableLeaderElection || spec.leaderElectionStrategy !== 'mark') return [];
  const metadata = { name: 'leader', labels: spec.leaderNodeLabelSelector };
  return [{ apiVersion: 'v1', kind: 'Node', metadata }];
}

async function inParallel(
  trials: Trial[],
  step: (trial: Trial) => Promise<unknown>,
): Promise<void> {
  const waiting = trials.values();
  const work = async (): Promise<void> => {
    for (const trial of waiting) await step(trial);
  };
  await Promise.all(Array.from({ length: 8 }, work));
}

async function noteResults(lab: Lab, trials: Trial[]): Promise<void> {
  const admitted = trials.filter(({ isAdmitted }) => isAdmitted);
  if (admitted.length === 0) return;
  // A PlatformAdmin's pass makes sets, and each of those needs passes too.
  const passesOf = (trial: Trial): number =>
    trial.case.objects[0].kind === 'PlatformAdmin' ? 30 : 1;
  await lab.catchUp();
  await lab.settle(admitted.reduce((sum, trial) => sum + passesOf(trial), 0));
  const workloads = await lab.workloads();
  const revisions = await lab.list('apps/v1', 'ControllerRevision');
  const log = lab.manager.log
    .split('\n')
    .filter((line) => (complaint.test(line) || line.startsWith('panic: ')) && !noise.test(line));
  for (const trial of admitted) trial.note(workloads, revisions, log);
}

/** An edit of what does not run has no outcome. Undefined if one of several ended the manager. */
async function observeTogether(
  lab: Lab,
  cases: readonly Case[],
): Promise<(Observation | undefined)[] | undefined> {
  await lab.reset(cases[0]!.pools);
  const trials = cases.map((each) => new Trial(lab, each, cases.length === 1));
  await inParallel(trials, (trial) => trial.createPools());
  // Webhooks read NodePools from the manager's cache.
  if (trials.some(({ observation }) => observation.stored.length > 0)) await lab.settle(1);
  await inParallel(trials, (trial) => trial.addNode());
  await inParallel(trials, (trial) => trial.createOthers());
  await noteResults(lab, trials);
  const edited = trials.filter(
    (trial) => trial.case.edit && ['runs', 'panics'].includes(trial.observation.verdict),
  );
  lab.manager.clearLog();
  await inParallel(edited, (trial) => trial.edit());
  await noteResults(lab, edited);
  if (!lab.manager.isRunning && cases.length > 1) return undefined;
  await inParallel(trials, (trial) => trial.tryPods());
  return trials.map((trial) =>
    trial.case.edit && !edited.includes(trial) ? undefined : trial.observation,
  );
}

/** The cases have the same `pools`. */
export async function observe(
  lab: Lab,
  cases: readonly Case[],
): Promise<(Observation | undefined)[]> {
  const together = await observeTogether(lab, cases);
  if (together) return together;
  const parts = Math.ceil(cases.length / 5);
  const observations: (Observation | undefined)[] = [];
  for (let start = 0; start < cases.length; start += parts) {
    observations.push(...(await observe(lab, cases.slice(start, start + parts))));
  }
  return observations;
}

/** Only a refusal can be seen without storing anything. */
export async function observeAdmission(lab: Lab, given: Case): Promise<Observation | undefined> {
  const trial = new Trial(lab, given, true);
  await trial.createOthers(true);
  return trial.isAdmitted || given.edit ? undefined : trial.observation;
}

// Asks a cluster what no rule can know: whether it would admit each workload, and place its pods.
import type { PlacedObject, Review } from '@yurt-toolkit/core/engine';
import { identify, type Scope, type ScopeEntry } from '@yurt-toolkit/core/kinds';
import { type Finding, getOrMake, type Group, groupBy, type Path } from '@yurt-toolkit/core/model';
import PQueue from 'p-queue';
import type { ClusterClient } from '../api/client.js';
import { concurrency } from '../facts/live-objects.js';
import { DryRuns, type Answers } from './dry-runs.js';
import { Gaps } from './gaps.js';
import { NewFields } from './new-fields.js';
import { listNodes, Nodes } from './nodes.js';
import {
  atTheirCauses,
  type Observation,
  observeRefusal,
  observeWarning,
  type OwnedObservation,
} from './observations.js';
import { overruledBy } from './overruled.js';
import type { PendingChanges } from './pending.js';
import { checkPlacement } from './placement.js';
import { type PoolRender, type Renders, rendersOf } from './renders.js';

export interface ReviewOptions {
  readonly scopeOf: (object: PlacedObject) => Scope;
  /** The cluster's own resources. */
  readonly stored: readonly ScopeEntry[];
  readonly pending: PendingChanges;
  /** Without them, the cluster is only read. */
  readonly dryRuns: boolean;
}

export interface ClusterReview {
  readonly review: Review;
  /** Sentences that say what could not be judged. */
  readonly gaps: readonly string[];
}

export async function reviewOnCluster(
  client: ClusterClient,
  input: readonly PlacedObject[],
  { scopeOf, stored, pending, dryRuns }: ReviewOptions,
): Promise<ClusterReview> {
  const gaps = new Gaps();
  const server = new DryRuns(client, pending, gaps);
  const newFields = new NewFields(client);
  const queue = new PQueue({ concurrency });
  let listing: ReturnType<typeof listNodes> | undefined;
  const nodesByScope = new Map<Scope, Nodes>();
  const observed: (OwnedObservation & { file: string })[] = [];
  const overruled = new Map<string, (finding: Finding) => boolean>();

  const judge = async (object: PlacedObject): Promise<void> => {
    const renders = rendersOf(object, scopeOf(object));
    if (dryRuns && !object.ours) await queue.add(() => newFields.askAbout(object));
    if (renders === undefined || renders.alike.length === 0) return;
    const { scope, namespace, alike, fallback } = renders;
    const ask = ([first]: Group<PoolRender>): Promise<Answers> =>
      queue.add(() => server.judge(first, fallback.owner));
    const [live, ...verdicts] = await Promise.all([
      (listing ??= listNodes(client)),
      ...(dryRuns ? alike.map(ask) : []),
    ]);
    if (dryRuns && verdicts.every(({ workload }) => workload.isRead)) newFields.noteRead(object);
    const isFalse = overruledBy(verdicts, scope, namespace);
    if (isFalse && !(await pending.changesRulesOf(namespace))) {
      overruled.set(`${object.place.document.file} ${fallback.owner}`, isFalse);
    }
    const nodes = getOrMake(nodesByScope, scope, () => new Nodes(live ?? [], scope, stored));
    for (const one of atTheirCauses(observe(renders, verdicts, nodes), renders)) {
      const file = (one.owner === fallback.owner ? object.place : renders.overrider)?.document.file;
      observed.push({ ...one, file: file ?? '' });
    }
  };
  // A resource is rendered only when its turn comes, so that not all workloads are held at once.
  await new PQueue({ concurrency }).addAll(input.map((object) => () => judge(object)));

  const byOwner = groupBy(observed, ({ file, owner }) => [`${file} ${owner}`]);
  const review: Review = (object, found) => {
    const { resource, place, writtenPath } = object;
    const key = resource ? `${place.document.file} ${identify(resource)}` : '';
    const own = newFields.settle(object, found).filter((one) => !overruled.get(key)?.(one));
    const added = (byOwner.get(key) ?? []).flatMap(({ rule, message, repeats, path: meant }) => {
      const path = writtenPath?.(meant) ?? meant;
      return own.some((finding) => repeats(finding, path)) ? [] : { rule, path, message };
    });
    return [...own, ...added];
  };
  const hidesNodes = listing !== undefined && (await listing) === undefined;
  const unplaced = 'You may not list nodes, so it is not checked whether the pods can be placed.';
  return { review, gaps: [...gaps.sentences(), ...(hidesNodes ? [unplaced] : [])] };
}

function observe(
  renders: Renders,
  verdicts: readonly Answers[],
  nodes: Nodes,
): (readonly [PoolRender, Observation])[] {
  const isClean = ({ workload, pod }: Answers): boolean =>
    [workload, pod].every((answer) => !answer?.refusal && !answer?.warnings.length);
  const innocent = renders.alike[verdicts.findIndex(isClean)]?.[0];
  return renders.alike.flatMap((alike, index) => {
    const verdict = verdicts[index];
    const said = verdict ? observeVerdict(verdict, alike[0], innocent) : [];
    return alike.flatMap((render) => {
      const unplaced = checkPlacement(render, verdict?.pod?.admitted, renders, nodes);
      return [...said, ...(unplaced ? [unplaced] : [])].map((one) => [render, one] as const);
    });
  });
}

function observeVerdict(
  verdict: Answers,
  { workload, causeOf }: PoolRender,
  innocent: PoolRender | undefined,
): Observation[] {
  const answers = [verdict.workload, verdict.pod].map((answer, index) => ({
    refusal: answer?.refusal,
    warnings: answer?.warnings ?? [],
    suspects: {
      workload,
      isAboutPod: index === 1,
      innocent: innocent?.workload,
      isWritten: (path: Path) => causeOf(path) !== undefined,
    },
  }));
  const refused = answers.find(({ refusal }) => refusal);
  // A warning about a workload is mostly a forecast of its pod's refusal.
  if (refused?.refusal) return observeRefusal(refused.refusal, refused.suspects);
  return answers.flatMap(({ warnings, suspects }) =>
    warnings.map((warning) => observeWarning(warning, suspects)),
  );
}

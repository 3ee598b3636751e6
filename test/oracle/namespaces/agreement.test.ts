import { type ClusterClient, connect } from '@yurt-toolkit/cluster';
import type { Diagnostic } from '@yurt-toolkit/core/model';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lacksCluster, requestedKubernetes } from '../../harness/binaries.js';
import { allAdmissionPlugins } from '../../harness/cluster.js';
import { useCluster } from '../../harness/use-cluster.js';
import { Dice } from './dice.js';
import { placement } from './placement.js';
import { podSecurity } from './pod-security.js';
import { policies } from './policies.js';
import { quotas } from './quotas.js';
import { limitRanges } from './ranges.js';
import { references } from './references.js';
import type { Scene, SceneMaker } from './scene.js';
import { classes, namespaceOf, Stage, type Verdict } from './stage.js';
import { findingsIn } from './toolkit.js';

// docs/accuracy.md explains these.
const count = Number(process.env.YURT_ORACLE_COUNT ?? 120);
const seed = Number(process.env.YURT_ORACLE_SEED ?? 1);

interface Area {
  make: SceneMaker;
  /** Its part of all cases, in percent. */
  share: number;
  ask: 'serverDryRun' | 'run' | 'schedule';
  /** The rules whose warnings stand for the server's. */
  warns?: RegExp;
}

const areas: Record<string, Area> = {
  security: { make: podSecurity, share: 20, ask: 'serverDryRun', warns: /^pod-security/ },
  ranges: { make: limitRanges, share: 18, ask: 'serverDryRun' },
  quotas: { make: quotas, share: 18, ask: 'run' },
  references: { make: references, share: 8, ask: 'serverDryRun' },
  policies: { make: policies, share: 18, ask: 'serverDryRun', warns: /polic/ },
  placement: { make: placement, share: 18, ask: 'schedule', warns: /^no-node-fits$/ },
};

/** Each request meets every policy and every node of its batch. */
const scenesAtOnce = 25;

function verdictOf(findings: readonly Diagnostic[], { warns }: Area): Verdict {
  const error = findings.find(({ severity }) => severity === 'error');
  if (error) return { outcome: 'refused', reason: `${error.rule}: ${error.message}` };
  const warning = findings.find(
    ({ severity, rule }) => severity === 'warning' && warns?.test(rule),
  );
  return { outcome: warning ? 'warned' : 'admitted', reason: warning?.message };
}

describe.skipIf(lacksCluster() || requestedKubernetes)(
  'namespaces',
  { timeout: 300_000 + count * 500 },
  () => {
    const cluster = useCluster({ apiServerFlags: [allAdmissionPlugins] });
    const stage = new Stage(cluster);
    let client: ClusterClient;
    beforeAll(async () => {
      await stage.open();
      client = await connect({ kubeconfig: cluster.kubeconfig });
    });
    afterAll(() => client.close());

    /** Quotas are really filled, so the server gets a twin of the namespace that the toolkit reads. */
    async function setUp(batch: Map<string, Scene>, { ask }: Area) {
      const homes = [...batch].flatMap(([id, scene]) => [
        ...(ask !== 'run' || scene.fromCluster ? [{ name: id, scene, isTwin: false }] : []),
        ...(ask === 'run' ? [{ name: `${id}-twin`, scene, isTwin: true }] : []),
      ]);
      const kinds = new Set(homes.flatMap(({ scene }) => scene.objects.map(({ kind }) => kind)));
      await Promise.all(homes.map(({ name, scene }) => stage.install(name, scene)));
      await stage.settle(kinds);
      if (ask !== 'run') return;
      await Promise.all(
        homes.map(({ name, scene, isTwin }) => stage.populate(name, scene, isTwin)),
      );
    }

    async function compare(id: string, scene: Scene, area: Area) {
      const { fromCluster, objects, cases } = scene;
      const beside = fromCluster ? [] : [namespaceOf(id, scene), ...classes, ...objects];
      const reading = {
        client: fromCluster ? client : undefined,
        placesPods: area.ask === 'schedule',
      };
      const results = [];
      for (const sets of cases) {
        const ours = verdictOf(await findingsIn([...beside, ...sets], id, reading), area);
        const server = await stage[area.ask](area.ask === 'run' ? `${id}-twin` : id, sets);
        results.push({ ours, server, scene: { ...scene, cases: [sets] } });
      }
      return results;
    }

    it.each(Object.entries(areas))('agree on %s', async (name, area) => {
      const dice = new Dice(seed);
      const results = [];
      let [scenes, cases] = [0, 0];
      const wanted = (count * area.share) / 100;
      while (cases < wanted) {
        const batch = new Map<string, Scene>();
        while (cases < wanted && batch.size < scenesAtOnce) {
          const id = `${name}-${++scenes}`;
          batch.set(id, area.make(dice, id));
          cases += batch.get(id)!.cases.length;
        }
        await setUp(batch, area);
        results.push(
          ...(await Promise.all([...batch].map(([id, scene]) => compare(id, scene, area)))).flat(),
        );
        await Promise.all([...batch.values()].map((scene) => stage.clear(scene)));
      }

      const [admitted, warned, refused] = ['admitted', 'warned', 'refused'].map(
        (outcome) => results.filter(({ server }) => server.outcome === outcome).length,
      );
      const differing = results.filter(({ ours, server }) => ours.outcome !== server.outcome);
      const falseErrors = differing.filter(({ ours }) => ours.outcome === 'refused').length;
      console.info(
        `${name}: ${cases} cases; ${admitted} admitted, ${warned} warned of, ${refused} refused; ${differing.length} differ, with ${falseErrors} false errors`,
      );
      expect(differing.map((result) => JSON.stringify(result)).join('\n')).toBe('');
      // Agreement would mean little if nearly every verdict were the same.
      expect(Math.min(admitted!, cases - admitted!)).toBeGreaterThan(cases / 10);
    });
  },
);

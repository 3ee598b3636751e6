import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, projectRoot, yurt } from '../harness/plugin.js';

const example = (name: string) =>
  readFileSync(join(projectRoot, 'examples/rollouts', `${name}.yaml`), 'utf8');

function repository(top: string, kiosk = example('kiosk')): Record<string, string> {
  return {
    [`${top}/.yurt.yaml`]: 'openyurtVersion: embedded\n',
    [`${top}/infrastructure/pools.yaml`]: example('pools'),
    [`${top}/plans/stations.yaml`]: example('plan'),
    [`${top}/apps/kiosk.yaml`]: kiosk,
  };
}

test("rollout plan prints what the manual's walk-through shows", async () => {
  const { status, stdout } = await yurt(['rollout', 'plan', 'examples/rollouts']);
  expect(status).toBe(0);
  expect(stdout).toContain('├─ canary');
  expect(readFileSync(join(projectRoot, 'docs/rollouts.md'), 'utf8')).toContain(stdout);
});

test('rollout plan finds the plan and the pools in other folders, or says what is lacking', async () => {
  const cwd = folderWith(repository('.'));
  const plan = (...args: string[]) => yurt(['rollout', 'plan', ...args], { cwd });
  expect(JSON.parse((await plan('-R', '.', '-o', 'json')).stdout)).toMatchObject({
    plan: 'stations',
    leastSeconds: 10,
    stages: [{ pools: ['porto'] }, { maxConcurrent: 1 }, { pools: ['madrid', 'milan'] }],
  });
  expect(await plan('apps')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Add its file'),
  });
  expect(await plan('apps', 'plans')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--nodepools'),
  });
});

test('diff --from shows only the stages that a change concerns', async () => {
  const tweak = `    workloadTweaks:
      - pools: [oslo, milan]
        tweaks: {containerImages: [{name: kiosk, targetImage: "kiosk:2"}]}
`;
  const cwd = folderWith({ ...repository('old'), ...repository('new', example('kiosk') + tweak) });
  const diff = async (format: string) =>
    (await yurt(['diff', '--from', 'old', '-R', 'new', '-o', format], { cwd })).stdout;
  expect(await diff('markdown')).toContain(
    'It takes at least 2 rounds of updates and 1 approval.\n  1. `north`: 1 pool (`oslo`)\n  2. `rest`: waits for approval, 1 pool (`milan`)\n',
  );
  expect(JSON.parse(await diff('json')).pools).toContainEqual(
    expect.objectContaining({ pool: 'oslo', stage: 'north' }),
  );
});

test.each([
  ['status', 'Name a resource as KIND/NAME'],
  ['undo yurtappset', 'Name the YurtAppSet'],
  ['pause nodepool/lyon', 'A NodePool has no rollout of its own'],
  ['undo yas/web --to-revision last', 'Write a number'],
  ['restart yas/web --pool=', '--pool is empty'],
])('rollout %s is refused before any cluster is asked', async (words, message) => {
  const outcome = await yurt(['rollout', ...words.split(' ')], {
    env: { KUBECONFIG: join(folderWith(), 'none') },
  });
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

import assert from 'node:assert/strict';
import { findDefinition } from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import { render } from '../../../packages/workspace/src/library/index.js';
import type { Loose } from '../../oracle/seeds.js';
import { refusalOf } from '../../oracle/server.js';
import type { FuzzTarget } from '../fuzzer.js';
import { mutatedGroups, patchedSets } from '../resources.js';
import { errorsIn, jsonOf } from '../validation.js';

const options = { openyurtVersion: 'embedded' };

function collectionOf({ apiVersion, kind }: Loose): string {
  const { plural = `${kind.toLowerCase()}s`, namespaced = true } =
    findDefinition(apiVersion, kind) ?? {};
  const root = apiVersion === 'v1' ? 'api' : 'apis';
  return `/${root}/${apiVersion}${namespaced ? '/namespaces/default' : ''}/${plural}`;
}

export const rendering: FuzzTarget = async (getCluster) => {
  const cluster = await getCluster();

  async function expectAccepted(written: Loose): Promise<void> {
    const object = { ...written, metadata: { ...written.metadata, namespace: 'default' } };
    if (object.apiVersion === 'apps/v1') {
      const refusal = await refusalOf(cluster, object);
      assert.equal(refusal, undefined, refusal);
      return;
    }
    const path = `${collectionOf(object)}?dryRun=All&fieldValidation=Strict`;
    const { status, body } = await cluster.request('POST', path, object);
    // Without a conversion webhook, only a kind's newest version is served.
    assert.ok(status === 201 || status === 404, body.message);
  }

  async function check(resources: Loose[]): Promise<string> {
    const text = jsonOf(resources);
    if (errorsIn(text, options).length > 0) return 'with errors';
    const { objects } = render(text, options);
    const ours = resources.filter((each) => findDefinition(each?.apiVersion, each?.kind));
    for (const object of [...ours, ...objects]) await expectAccepted(object);
    return objects.length > 0
      ? 'accepted, with all that they render'
      : 'accepted, rendering nothing';
  }

  return { cases: fc.oneof(patchedSets, mutatedGroups), casesPerSeed: 150, check };
};

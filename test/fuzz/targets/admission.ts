import assert from 'node:assert/strict';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { json } from 'node:stream/consumers';
import { textAt } from '@yurt-toolkit/core/model';
import { valueAt } from '@yurt-toolkit/core/model';
import { definitions } from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import { arbitraryResources } from '../../../packages/core/src/testing/arbitrary-resources.js';
import { TestController } from '../../controller/harness.js';
import { freePort } from '../../harness/process.js';
import type { Loose } from '../../oracle/seeds.js';
import type { FuzzTarget } from '../fuzzer.js';
import { embedded, mutatedGroups } from '../resources.js';
import { anyValues, mutated, pick } from '../values.js';

const registration =
  '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/yurt-toolkit';

function requests(): fc.Arbitrary<{ path: string; body: string }> {
  const objects = fc.oneof(
    {
      arbitrary: fc.tuple(mutatedGroups, fc.nat()).map(([all, n]) => pick(all, n) ?? {}),
      weight: 3,
    },
    fc.oneof(...definitions.map((definition) => arbitraryResources(definition, embedded))),
  );
  const reviews = objects.chain((object) =>
    fc.record({
      apiVersion: fc.constantFrom('admission.k8s.io/v1', 'admission.k8s.io/v1beta1'),
      request: fc.record({
        uid: fc.constant('7'),
        operation: fc.constantFrom('CREATE', 'CREATE', 'UPDATE', 'UPDATE', 'DELETE'),
        object: fc.constant(object),
        oldObject: mutated(fc.constant(object)),
        objects: fc.constant([object]),
        desiredAPIVersion: fc
          .constantFrom('v1alpha1', 'v1alpha2', 'v1beta1', 'v1beta2')
          .map((version) => (textAt(object, ['apiVersion']) ?? '').replace(/\w+$/, version)),
      }),
    }),
  );
  const texts = fc.oneof({ arbitrary: mutated(reviews, 1), weight: 20 }, anyValues);
  const damage = fc.oneof(
    { arbitrary: fc.constant((text: string) => text), weight: 20 },
    fc.nat(2000).map((length) => (text: string) => text.slice(0, length)),
    fc.constantFrom(99, 2000, 20_000).map((depth) => (text: string) => {
      const nested = `${'{"a":['.repeat(depth)}${']}'.repeat(depth)}`;
      return text.replaceAll('"spec":{', `"spec":{"deep":${nested},`);
    }),
  );
  return fc.record({
    path: fc.constantFrom('/validate', '/validate', '/mutate', '/convert'),
    body: fc.tuple(texts, damage).map(([review, spoil]) => spoil(JSON.stringify(review))),
  });
}

function checkAdmission({ allowed, status, warnings = [], patch }: Loose, review: Loose): string {
  assert.equal(typeof allowed, 'boolean');
  for (const warning of warnings) assert.match(warning, /^\P{Cc}{1,256}$/u);
  if (!allowed) {
    // 500 would be an exception in the rules.
    assert.ok([400, 403, 413].includes(status.code) && status.message, JSON.stringify(status));
    assert.doesNotMatch(status.message, /[^\n\P{Cc}]|\p{Bidi_Control}/u);
    return status.code === 403 ? 'denied' : 'refused as malformed or too deep';
  }
  if (patch === undefined) return 'admitted';
  for (const { op, path } of JSON.parse(Buffer.from(patch, 'base64').toString())) {
    const steps = path.split('/').slice(1, -1).map(stepOf);
    assert.ok(op === 'add' && valueAt(review.request.object, steps), `${op} ${path} cannot apply.`);
  }
  return 'admitted with defaults';
}

function stepOf(written: string): string | number {
  return /^\d+$/.test(written) ? Number(written) : written;
}

function checkConversion({ result, convertedObjects }: Loose, review: Loose): string {
  if (result.status === 'Failure' && result.message) return 'not converted';
  const { objects, desiredAPIVersion } = review.request;
  assert.deepEqual(
    convertedObjects.map(({ apiVersion }: Loose) => apiVersion),
    objects.map(() => desiredAPIVersion),
  );
  return 'converted';
}

function parsed(body: string): Loose {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

/** Calls the built controller's webhooks as the API server would. */
export const admission: FuzzTarget = async (getCluster) => {
  const cluster = await getCluster();
  const url = `https://127.0.0.1:${await freePort()}`;
  const flags = [`--webhook-url=${url}`, '--webhook-failure-policy=Fail'];
  const controller = await TestController.start(cluster, flags);
  const { caBundle } = (await cluster.request('GET', registration)).body.webhooks[0].clientConfig;
  const agent = new Agent({ keepAlive: true, ca: Buffer.from(caBundle, 'base64') });

  async function check({ path, body }: { path: string; body: string }): Promise<string> {
    const sent = request(url + path, { method: 'POST', agent }).end(body);
    const [answer] = (await once(sent, 'response')) as [IncomingMessage];
    const { kind, response }: Loose = await json(answer);
    const { errors } = controller;
    controller.logs.length = 0;
    assert.deepEqual(errors, []);
    assert.equal(answer.statusCode, 200);
    assert.equal(kind, path === '/convert' ? 'ConversionReview' : 'AdmissionReview');
    const review = parsed(body);
    const uid = review?.request?.uid;
    assert.equal(response.uid, typeof uid === 'string' ? uid : '');
    return (path === '/convert' ? checkConversion : checkAdmission)(response, review);
  }

  const stop = () => (agent.destroy(), controller.stop());
  return { cases: requests(), casesPerSeed: 300, check, stop };
};

import type { RequestListener } from 'node:http';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { certificateOf, listen } from '../harness/servers.js';
import { template } from './resources.js';
import { deployments, type TestNamespace } from './namespace.js';

const mirror = 'mirror.example.com/';
const containers = '/spec/template/spec/containers';

/**
 * Until the test ends, an admission webhook points the first container of each of the namespace's
 * Deployments at a mirror, and gives new ones a sidecar.
 */
export async function injectIn(ns: TestNamespace): Promise<void> {
  await admitWith(ns, async (request, response) => {
    const review = JSON.parse(await text(request));
    const { uid, operation, object } = review.request;
    const image = mirror + object.spec.template.spec.containers[0].image.replace(mirror, '');
    const sidecar = {
      op: 'add',
      path: `${containers}/-`,
      value: { name: 'proxy', image: 'envoy:1' },
    };
    const operations = [
      { op: 'replace', path: `${containers}/0/image`, value: image },
      ...(operation === 'CREATE' ? [sidecar] : []),
    ];
    const patch = Buffer.from(JSON.stringify(operations)).toString('base64');
    const answer = { uid, allowed: true, patchType: 'JSONPatch', patch };
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({ apiVersion: review.apiVersion, kind: review.kind, response: answer }),
    );
  });
  await expect.poll(async () => JSON.stringify(await serverDryRun(ns))).toContain(mirror);
}

/** Until the test ends, a webhook for the namespace's Deployments never answers. Gives its callers. */
export async function hangIn(ns: TestNamespace): Promise<Set<object>> {
  const waiting = new Set<object>();
  let isHung = false;
  await admitWith(ns, (request, response) => {
    if (!isHung) return void response.destroy();
    waiting.add(request);
    response.on('close', () => waiting.delete(request));
  });
  await expect
    .poll(async () => JSON.stringify(await serverDryRun(ns)))
    .toContain('calling webhook');
  isHung = true;
  return waiting;
}

function serverDryRun(ns: TestNamespace): Promise<unknown> {
  const probe = { ...deployments, ...template(), metadata: { name: 'probe' } };
  return ns.dryRun(probe);
}

async function admitWith(ns: TestNamespace, listener: RequestListener): Promise<void> {
  const { cert, key } = certificateOf(ns.cluster);
  const server = createServer({ cert, key }, listener);
  const url = `https://127.0.0.1:${await listen(server)}/`;

  const labels = { injected: ns.name };
  await ns.patch(
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: ns.name } },
    { metadata: { labels } },
  );
  const configuration = await ns.create({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: ns.name },
    webhooks: [
      {
        name: 'inject.example.com',
        clientConfig: { url, caBundle: cert.toString('base64') },
        namespaceSelector: { matchLabels: labels },
        rules: [
          {
            apiGroups: ['apps'],
            apiVersions: ['v1'],
            resources: ['deployments'],
            operations: ['CREATE', 'UPDATE'],
          },
        ],
        sideEffects: 'None',
        timeoutSeconds: 30,
        admissionReviewVersions: ['v1'],
      },
    ],
  });
  onTestFinished(async () => void (await ns.delete(configuration)));
}

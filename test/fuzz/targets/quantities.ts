import assert from 'node:assert/strict';
import { canonicalQuantity, parseQuantity } from '@yurt-toolkit/core/kubernetes';
import fc from 'fast-check';
import { betaSet, deployments } from '../../../packages/core/src/testing/workloads.js';
import type { FuzzTarget } from '../fuzzer.js';
import { errorsIn, jsonOf } from '../validation.js';

const digits = (maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...'00011245789'), maxLength });
const signs = fc.constantFrom('', '', '', '+', '-');
const suffixes = fc.oneof(
  fc.constantFrom('', ...'numkMGTPE', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'),
  // The server itself labours for minutes over a longer exponent.
  fc.tuple(fc.constantFrom('e', 'E'), signs, digits(2)).map((parts) => parts.join('')),
);
const wellFormed = fc
  .tuple(signs, digits(22), fc.constantFrom('', '.'), digits(12), suffixes)
  .map((parts) => parts.join(''));
const mistyped = fc
  .tuple(wellFormed, fc.nat(), fc.constantFrom(...' \t\n.,+-_iKBbx%\u00a0\u3000\ufeff\u0085１'))
  .map(([text, at, typed]) => [...text].toSpliced(at % (text.length + 1), 0, typed).join(''));

/** Past this, the server's own spelling of an amount is no longer that amount. */
const largestExact = 10n ** 27n;

export const quantities: FuzzTarget = async (getCluster) => {
  const cluster = await getCluster();

  async function check(sizeLimit: string | number): Promise<string> {
    const template = deployments({ volumes: [{ name: 'data', emptyDir: { sizeLimit } }] });
    const { status, body } = await cluster.request(
      'POST',
      '/apis/apps/v1/namespaces/default/deployments?dryRun=All',
      { metadata: { name: 'web' }, spec: template.deploymentTemplate.spec },
    );
    const errors = errorsIn(jsonOf([betaSet({ template })]), { openyurtVersion: 'embedded' });
    assert.equal(errors.length, status === 201 ? 0 : 1, body.message ?? errors[0]?.message);
    const nanos = parseQuantity(sizeLimit)?.nanos;
    assert.equal(nanos === undefined, status === 400, `The server answers ${status}.`);
    if (nanos === undefined) return 'malformed';

    const canonical = canonicalQuantity(sizeLimit);
    assert.equal(parseQuantity(canonical)?.nanos, nanos, `${canonical} is another amount.`);
    if (status !== 201) return 'negative';
    if (nanos >= largestExact) return 'accepted, too large to compare';
    const stored = body.spec.template.spec.volumes[0].emptyDir.sizeLimit;
    assert.equal(parseQuantity(stored)?.nanos, nanos, `The server stores ${stored}.`);
    return 'accepted, with the same amount';
  }

  const numbers = fc.oneof(fc.integer(), fc.float({ noNaN: true, noDefaultInfinity: true }));
  return { cases: fc.oneof(wellFormed, wellFormed, mistyped, numbers), casesPerSeed: 200, check };
};

import { kubernetesShape } from '@yurt-toolkit/schemas';
import { describe, expect, it } from 'vitest';
import { deepFreeze } from '../../testing/arbitrary-resources.js';
import { decodeOver, goJson, goValue } from './go-encoding.js';
import { applyOperation } from './json-patch.js';
import { resolvePointer } from './pointer.js';

const shape = kubernetesShape('Deployment');
const target = { openyurt: 'embedded', kubernetes: 34 } as const;
const container = '/spec/template/spec/containers/0';

function deployment() {
  const containers = [{ name: 'web', args: ['a', 'b'], env: [] }];
  return { metadata: { labels: { a: 'b' } }, spec: { template: { spec: { containers } } } };
}

function apply(action, path, value?, document: object = deployment(), omitEmpty = false) {
  const pointer = resolvePointer(path, shape, target);
  if ('message' in pointer) return pointer;
  const outcome = applyOperation(
    document,
    { action, pointer, value },
    omitEmpty ? document : undefined,
  );
  return 'failure' in outcome ? outcome.failure : outcome.document;
}

describe('a JSON patch', () => {
  it.each([
    ['add', '-', ['a', 'b', 'x']],
    ['add', '0', ['x', 'a', 'b']],
    ['add', '2', ['a', 'b', 'x']],
    ['replace', '1', ['a', 'x']],
    ['replace', '-1', ['a', 'x']],
    ['remove', '0', ['b']],
  ])('can %s at %s of a list', (action, index, args) => {
    const patched = apply(action, `${container}/args/${index}`, 'x');
    expect(patched.spec.template.spec.containers[0].args).toEqual(args);
  });

  it('leaves its input alone and shares what it does not touch', () => {
    const original = deployment();
    const patched = apply('remove', '/metadata/labels/a', undefined, original);
    expect(original).toEqual(deployment());
    expect(patched.metadata.labels).toEqual({});
    expect(patched.spec).toBe(original.spec);
  });

  it('unescapes keys, and treats __proto__ and constructor as any other', () => {
    expect(apply('add', '/metadata/labels/a~1b~01', 'x').metadata.labels['a/b~1']).toBe('x');
    const { labels } = apply('add', '/metadata/labels/__proto__', 'x').metadata;
    expect(Object.keys(labels)).toEqual(['a', '__proto__']);
    expect(apply('remove', '/metadata/labels/constructor').message).toMatch(/nothing to remove/);
    expect(apply('add', '/__proto__/polluted', 'x').message).toMatch(/has no field/);
  });

  it('finds the structs that Go always writes, and on request not the lists that it omits', () => {
    const limited = apply('add', `${container}/resources/limits`, { cpu: 1 });
    expect(limited.spec.template.spec.containers[0].resources).toEqual({ limits: { cpu: 1 } });
    const append = (omitEmpty) => apply('add', `${container}/env/-`, {}, deployment(), omitEmpty);
    expect(append(false).spec.template.spec.containers[0].env).toEqual([{}]);
    expect(append(true).message).toMatch(/env" does not exist/);
  });

  it.each([
    ['spec/replicas', '/spec/replicas'],
    ['spec.template.spec.containers[0].image', `${container}/image`],
    ['/spec/containers/0/image', `${container}/image`],
    ['/spec/template/spec/container/0/image', `${container}/image`],
    ['/metadata/labels/example.com/site', '/metadata/labels/example.com~1site'],
    ['/spec/replicas/', undefined],
  ])('knows what the path %s stands for', (path, meant) => {
    expect(apply('add', path, 'x')).toEqual(
      expect.objectContaining({ message: expect.any(String) }),
    );
    expect(apply('add', path, 'x').meant).toBe(meant);
  });

  it('says how to add to what is missing', () => {
    expect(apply('replace', '/metadata/annotations/a', 'x').meant).toEqual({
      operation: 'add',
      path: '/metadata/annotations',
      value: { a: 'x' },
    });
    expect(apply('add', '/spec/template/spec/containers/web/image', 'x').meant).toEqual({
      path: `${container}/image`,
    });
    expect(apply('replace', `${container}/args/2`, 'x').message).toMatch(/has 2 items/);
    expect(apply('add', '/spec/template/spec/volumes/1/name', 'x').meant).toBeUndefined();
  });
});

describe('Go’s encoding', () => {
  it('sorts keys as text and escapes markup', () => {
    expect(goJson({ 9: '<&>', 10: [null], a: undefined })).toBe(
      String.raw`{"10":[null],"9":"\u003c\u0026\u003e"}`,
    );
  });

  it('omits zero values unless they are pointers, and writes quantities in one form', () => {
    const written = { name: 'a', tty: false, args: [], securityContext: { runAsUser: 0 } };
    const resources = { limits: { cpu: 0.5 } };
    expect(goValue({ ...written, resources }, kubernetesShape('Container'))).toEqual({
      name: 'a',
      securityContext: { runAsUser: 0 },
      resources: { limits: { cpu: '500m' } },
    });
  });

  it('keeps old keys when decoding over an object, also in a list’s places', () => {
    const old = { hostname: 'a', tolerations: [{ key: 'a', value: 'b' }, { key: 'c' }] };
    expect(decodeOver(old, { tolerations: [{ key: 'c' }] }, kubernetesShape('PodSpec'))).toEqual({
      hostname: 'a',
      tolerations: [{ key: 'c', value: 'b' }],
    });
  });
});

it('changes its own copies in place, and never the document or a value that it was given', () => {
  const copies = new Set();
  let document = deepFreeze({ metadata: { labels: { a: '1' } } });
  const results = [
    ['add', '/metadata/finalizers', deepFreeze(['x'])],
    ['add', '/metadata/finalizers/0', 'y'],
    ['add', '/metadata/labels/b', '2'],
    ['remove', '/metadata/labels/a'],
  ].map(([action, path, value]) => {
    const operation = { action, pointer: resolvePointer(path, shape, target), value };
    return (document = applyOperation(document, operation, undefined, copies).document);
  });
  expect(document).toEqual({ metadata: { labels: { b: '2' }, finalizers: ['y', 'x'] } });
  expect(new Set(results).size).toBe(1);
});

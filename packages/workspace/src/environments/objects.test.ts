import { describe, expect, it } from 'vitest';
import { validate } from '../library/index.js';

const set = `
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: web, namespace: shop}
spec:
  pools: [east]
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              hostPID: true
              containers: [{name: web, image: nginx, envFrom: [{configMapRef: {name: shared}}]}]
`;
const namespace = (level: string) => `
apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: ${level}}}
`;
const configMap = (name: string) =>
  `{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}, namespace: shop}}`;
const strict = namespace('baseline');

function rulesIn(files: Record<string, string>) {
  return validate({ files })
    .diagnostics.filter(({ severity, rule }) => severity !== 'info' && rule !== 'not-built')
    .map(({ file, rule }) => `${file} ${rule}`);
}

describe("Kubernetes' own objects", () => {
  it.each<Record<string, string>>([
    { 'apps/prod/namespace.yaml': strict },
    { 'namespaces/shop.yaml': strict },
    { 'infra/prod/shop.yaml': strict, 'infra/staging/shop.yaml': namespace('privileged') },
    { 'infra/shop.yaml': strict, 'infra/kustomization.yaml': 'resources: [shop.yaml]' },
    { '.yurt.yaml': 'podSecurity: baseline:v1.30' },
    { '.yurt.yaml': 'environments: [{paths: [apps/prod], podSecurity: baseline}]' },
  ])('serve a set: %j', (files) => {
    expect(rulesIn({ 'apps/prod/web.yaml': set, ...files })).toEqual([
      'apps/prod/web.yaml pod-security-violation',
    ]);
  });

  it.each<Record<string, string>>([
    { 'infra/staging/shop.yaml': strict },
    { 'a/shop.yaml': strict, 'b/shop.yaml': namespace('privileged') },
    { 'namespaces/shop.yaml': strict, 'apps/prod/namespace.yaml': namespace('privileged') },
    {
      'infra/shop.yaml': strict,
      'infra/kustomization.yaml': 'resources: [shop.yaml]\nnamespace: other',
    },
    {
      '.yurt.yaml': 'podSecurity: baseline',
      'infra/shop.yaml': namespace('privileged'),
      'infra/kustomization.yaml': 'resources: [shop.yaml]\ncommonAnnotations: {a: b}',
    },
    {
      '.yurt.yaml': 'podSecurity: baseline',
      'apps/prod/shop.yaml': namespace('privileged'),
      'apps/prod/kustomization.yaml': 'resources: [shop.yaml, web.yaml]',
    },
    { 'infra/shop.yaml': strict, '.yurt.yaml': 'environments: [{paths: [infra]}]' },
  ])('do not serve where they may not be meant: %j', (files) => {
    expect(rulesIn({ 'apps/prod/web.yaml': set, ...files })).toEqual([]);
  });

  it('are not missing if another part of the input may bring them', () => {
    const files = { 'apps/prod/web.yaml': set, 'apps/prod/own.yaml': configMap('own') };
    const missing = ['apps/prod/web.yaml missing-reference'];
    expect(rulesIn(files)).toEqual(missing);
    expect(rulesIn({ ...files, 'config/staging/a.yaml': configMap('shared') })).toEqual(missing);
    expect(rulesIn({ ...files, 'config/a.yaml': configMap('shared') })).toEqual([]);
    const generator = 'configMapGenerator: [{name: shared, literals: [a=b]}]';
    expect(rulesIn({ ...files, 'config/kustomization.yaml': generator })).toEqual([]);
  });

  it('refuses a level that does not exist', () => {
    expect(() => rulesIn({ 'web.yaml': set, '.yurt.yaml': 'podSecurity: strict' })).toThrow(
      /^\.yurt\.yaml:1:14: "strict" is not a Pod Security level/,
    );
  });
});

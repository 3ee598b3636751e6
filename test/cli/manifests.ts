import { expect } from 'vitest';
import { yurt } from '../harness/plugin.js';
import type { RunOptions } from '../harness/process.js';

export function pool(name = 'hamburg', type = 'Edge'): string {
  return `apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: ${name}
spec:
  type: ${type}
`;
}

/** One error, at 6:3, which `--fix` repairs to `pool(name)`. */
export function misspeltPool(name = 'hamburg'): string {
  return pool(name).replace('type:', 'tpye:');
}

/** One warning, at its last line. */
export const doubtfulPool = `${pool('doubtful')}  type: Edge\n`;

export const configMap = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: plain\n';

/** A v1alpha1 set whose selector is mis-indented, and whose template sets replicas. */
export const misindentedSet = `apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  name: queue # one in each shop
spec:
  selector:
    matchLabels:
      app: queue
  workloadTemplate:
    statefulSetTemplate:
      metadata:
        labels:
          app: queue
      spec:
        replicas: 2
        selector:
        matchLabels:
          app: queue
        serviceName: queue
        template:
          metadata:
            labels:
              app: queue
          spec:
            containers:
              - name: nats
                image: "nats:2.10"
  topology:
    pools:
      - name: lyon
        replicas: 2
        nodeSelectorTerm:
          matchExpressions:
            - key: apps.openyurt.io/nodepool
              operator: In
              values: [lyon]
`;

/** Runs `validate -o json`, and adds the parsed report to the outcome. */
export async function validateJson(args: string[], options?: RunOptions) {
  const outcome = await yurt(['validate', '-o', 'json', ...args], options);
  expect(outcome.stdout, outcome.stderr).not.toBe('');
  const { diagnostics, summary } = JSON.parse(outcome.stdout);
  const files: string[] = diagnostics.map(({ file }: { file: string }) => file);
  return { ...outcome, diagnostics, summary, files };
}

export function utf16(text: string, order: 'le' | 'be'): Buffer {
  const bytes = Buffer.from(`\ufeff${text}`, 'utf-16le');
  return order === 'be' ? bytes.swap16() : bytes;
}

import { readFileSync } from 'node:fs';
import { dropUnknownFields } from '@yurt-toolkit/core/schema';
import { readDocument } from '@yurt-toolkit/core/yaml';
import { kubernetesShape, type Target } from '@yurt-toolkit/schemas';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- mutations reach into any value
export type Loose = any;

export interface Template {
  kind: 'Deployment' | 'StatefulSet';
  metadata?: Loose;
  spec?: Loose;
}

export interface Seed {
  name: string;
  workload: Template;
}

function read(file: string): [string, Loose][] {
  const text = readFileSync(new URL(`seeds/${file}.yaml`, import.meta.url), 'utf8');
  return Object.entries(readDocument(text).value!);
}

function wrap(kind: Template['kind'], { metadata, spec, container, set }: Loose): Template {
  const template = {
    metadata: { ...metadata, labels: { app: 'web', ...metadata?.labels } },
    spec: { containers: [{ name: 'web', image: 'web:1', ...container }], ...spec },
  };
  const own = kind === 'StatefulSet' ? { serviceName: 'web', ...set } : {};
  return { kind, spec: { ...own, selector: { matchLabels: { app: 'web' } }, template } };
}

function seedOf(name: string, workload: Template, target: Target): Seed {
  const known = dropUnknownFields(workload, kubernetesShape(workload.kind), target);
  return { name: `${name} (${workload.kind})`, workload: known as Template };
}

/** A file's seeds, without the fields that the target's Kubernetes does not have. */
export function loadSeeds(file: 'pods' | 'workloads' | 'versions', target: Target): Seed[] {
  return read(file).flatMap(([name, entry]) => {
    if (file === 'workloads') return [seedOf(name, entry, target)];
    const kinds = entry.set ? (['StatefulSet'] as const) : (['Deployment', 'StatefulSet'] as const);
    return kinds.map((kind) => seedOf(name, wrap(kind, entry), target));
  });
}

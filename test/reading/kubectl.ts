import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readDocument, splitDocuments } from '@yurt-toolkit/core/yaml';

export type Outcome = unknown[] | 'refused';

const named = (text: string, index: number) => text.replaceAll('NAME', `case-${index}`);

/** What kubectl reads from each text, in one run that needs no server. */
export function readByKubectl(kubectl: string, texts: string[]): Outcome[] {
  const folder = mkdtempSync(join(tmpdir(), 'yurt-reading-'));
  try {
    texts.forEach((text, i) => writeFileSync(join(folder, `case-${i}.yaml`), named(text, i)));
    const { stdout, stderr } = spawnSync(
      kubectl,
      ['label', '--local', '--filename', folder, '--output', 'json', 'read=yes'],
      { encoding: 'utf8', maxBuffer: 2 ** 28, env: { KUBECONFIG: join(folder, 'none') } },
    );
    const outcomes: Outcome[] = texts.map(() => []);
    for (const json of stdout.match(/^\{$.*?^\}$/gms) ?? []) {
      const object = JSON.parse(json);
      delete object.metadata.labels;
      (outcomes[Number(object.metadata.name.slice('case-'.length))] as unknown[]).push(object);
    }
    for (const [, i] of stderr.matchAll(/case-(\d+)\.yaml/g)) outcomes[Number(i)] = 'refused';
    return outcomes;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function readByCore(text: string, index: number): Outcome {
  const values = splitDocuments('case.yaml', named(text, index))
    .map((document) => readDocument(document.text).value)
    .filter((value) => value !== null);
  const isObject = (value: unknown) => typeof value === 'object' && 'kind' in value!;
  // Through JSON, as kubectl's answer came, which has no negative zero.
  return values.every(isObject) ? JSON.parse(JSON.stringify(values)) : 'refused';
}

import { readdirSync, readFileSync } from 'node:fs';
import { isObject } from '@yurt-toolkit/core/model';
import { readDocument, splitDocuments } from '@yurt-toolkit/core/yaml';
import type { TargetOptions } from '../../packages/workspace/src/library/index.js';
import { manifests } from '../../packages/core/src/schema/indentation/testing/manifests.js';
import { readRuleFixtures } from '../../scripts/rule-fixtures.js';
import type { Loose } from '../oracle/seeds.js';

export interface Sample {
  text: string;
  options: TargetOptions;
}

const examples = new URL('../../examples/', import.meta.url);
const exampleTexts = readdirSync(examples)
  .filter((file) => file.endsWith('.yaml'))
  .map((file) => readFileSync(new URL(file, examples), 'utf8'));

function fixtures(side: 'right' | 'wrong'): Sample[] {
  return Object.values(readRuleFixtures()).map((fixture) => ({
    text: fixture[side],
    options: { openyurtVersion: fixture.openyurt, kubernetesVersion: fixture.kubernetes },
  }));
}

export const rightSamples: Sample[] = [
  ...[...exampleTexts, ...Object.values(manifests)].map((text) => ({ text, options: {} })),
  ...fixtures('right'),
];
export const wrongSamples = fixtures('wrong');

/** Each document's value, or undefined where it has a syntax error. */
export function valuesIn(text: string): Loose[] {
  return splitDocuments('input', text).map((document) => readDocument(document.text).value);
}

/** The OpenYurt resources of each sample that has any. */
export const resourceGroups: Loose[][] = [...rightSamples, ...wrongSamples]
  .map(({ text }) => valuesIn(text).filter(isOurs))
  .filter((group) => group.length > 0);

function isOurs(value: unknown): boolean {
  return isObject(value) && String(value.apiVersion).includes('openyurt.io/');
}

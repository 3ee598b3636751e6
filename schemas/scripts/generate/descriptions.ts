import { readFileSync } from 'node:fs';
import { definitions } from '../../src/kinds/index.js';
import { objectsUnder } from './objects.js';

const models = new URL('gen/models/', import.meta.resolve('@kubernetes/client-node'));

/** A one-line doc comment, then the class or the property that it documents. */
const documented = /^\s*\* (.*)\r?\n\s*\*\/\s+(?:export declare class|'(\w+)'\??:)/gm;

function textsOf(type: string): [string, string][] {
  const typings = readFileSync(new URL(`V1${type}.d.ts`, models), 'utf8');
  return [...typings.matchAll(documented)].map(([, text = '', field]) => [
    field === undefined ? type : `${type}.${field}`,
    text.replaceAll(/\\(['"\\])/g, '$1').trim(),
  ]);
}

/** Kubernetes' own text, by `Type` and by `Type.field`, from the client library's typings. */
export function descriptionsSource(): string {
  const undescribed = objectsUnder(definitions.map(({ shape }) => shape))
    .filter(({ fields }) => [...fields.values()].some(({ description }) => !description))
    .map(({ name }) => name);
  // Kubernetes has dropped this type, and its client with it.
  const types = [...new Set(undescribed)].filter((type) => type !== 'ClaimSource');
  const texts = JSON.stringify(Object.fromEntries(types.flatMap(textsOf)), null, 2);
  return `export const kubernetesTexts: Readonly<Record<string, string>> = ${texts};\n`;
}

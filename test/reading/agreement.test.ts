import { isDeepStrictEqual } from 'node:util';
import { toYaml } from '@yurt-toolkit/core/yaml';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findKubectl, lacks } from '../harness/binaries.js';
import { readByCore, readByKubectl } from './kubectl.js';
import { head, scalars, spellings } from './spellings.js';

const kubectl = findKubectl();

describe.skipIf(lacks(kubectl, 'kubectl'))('against a real kubectl', () => {
  it('reads or refuses every spelling as kubectl does', () => {
    const theirs = readByKubectl(kubectl!, spellings);
    const differences = spellings
      .map((text, i) => ({ text, kubectl: theirs[i], core: readByCore(text, i) }))
      .filter(({ kubectl, core }) => !isDeepStrictEqual(kubectl, core));
    expect(differences).toEqual([]);
    expect(theirs.filter((outcome) => outcome !== 'refused').length).toBeGreaterThan(1000);
  });

  it('writes YAML that kubectl reads back as the same value', () => {
    const piece = fc.constantFrom(...scalars, ' ', '\n', '\t', '\r', ': ', '\x85', '\u2028', '\0');
    const mixtures = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));
    const texts = [...scalars, ...fc.sample(mixtures, { seed: 1, numRuns: 600 })];
    const values = texts.map((text) => ({ a: { [text]: [text, 1e21, 1e-7] }, z: text }));
    const outcomes = readByKubectl(
      kubectl!,
      values.map((value) => `${head}\n${toYaml(value)}`),
    );
    values.forEach((value, i) => expect(outcomes[i], toYaml(value)).toMatchObject([value]));
  });
});

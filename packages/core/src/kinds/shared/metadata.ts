import type { Resource } from '@yurt-toolkit/schemas';
import { checkObjectMeta, Field } from '../../kubernetes/index.js';
import type { Rule } from './rule.js';

export const checkMetadata: Rule<Resource> = ({ kind, metadata }, { report }) => {
  if (!metadata.name && !metadata.generateName) {
    const message = `The ${kind} has no name. Add "name" under "metadata".`;
    report({ rule: 'missing-field', path: ['metadata', 'name'], message });
  }
  checkObjectMeta(metadata, Field.of(['metadata'], report));
};

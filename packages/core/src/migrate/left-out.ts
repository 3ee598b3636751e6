import { readIfPossible, type Source } from '../engine/index.js';
import { quote } from '../model/index.js';
import { type Candidate, candidatesIn, readSource, subjectsOf } from './candidates.js';
import { loss, type Remark } from './draft.js';

/**
 * The subjects and overriders of the input whose other half lies in a file that is not. Migrating
 * just one half would lose the overrides.
 */
export function halvesAmong(
  inside: readonly Candidate[],
  others: readonly Source[],
): Map<Candidate, Remark> {
  const halves = new Map<Candidate, Remark>();
  const mention = (word: string) => (source: Source) => readIfPossible(source).includes(word);
  const hasOverrider = inside.some(({ object }) => object.definition?.kind === 'YurtAppOverrider');
  if (!hasOverrider && !others.some(mention('YurtAppOverrider'))) return halves;

  const outside = new Set(
    others
      .filter(mention('apps.openyurt.io/v1alpha1'))
      .flatMap((source) => candidatesIn(readSource(source))),
  );
  for (const [overrider, subjects] of subjectsOf([...inside, ...outside])) {
    const left = subjects.find((subject) => outside.has(subject));
    if (outside.has(overrider)) {
      const message = `Its YurtAppOverrider in ${quote(overrider.source.file)} is not in the input, so the overrides would be lost. Pass both files.`;
      for (const subject of subjects) halves.set(subject, loss(['metadata', 'name'], message));
    } else if (left) {
      const message = `It is also for the subject in ${quote(left.source.file)}, which is not in the input and would lose the overrides. Pass that file too.`;
      halves.set(overrider, { ...loss(['subject', 'name'], message), source: 'overrider' });
    }
  }
  return halves;
}

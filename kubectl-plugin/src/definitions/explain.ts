import { Argument, Option } from 'commander';
import type { CommandDefinition } from '../cli/command.js';
import { completedBy } from '../cli/completer.js';
import { targetOptions, type TargetOptions } from './options.js';

export interface ExplainOptions extends TargetOptions {
  readonly apiVersion?: string;
}

export const explain: CommandDefinition = {
  name: 'explain',
  summary: 'Document a field or a rule',
  description:
    'Document a kind, a field (inside templates too) or a rule. With no subject, list the kinds and rules.',
  argument: completedBy(new Argument('[subject]', 'KIND, KIND.FIELD.PATH or RULE'), async (typed) =>
    (await import('../completion/subjects.js')).subjectsFor(typed),
  ),
  options: [
    completedBy(
      new Option('--api-version <version>', 'the API version of the kind, such as v1alpha1'),
      async () => (await import('../completion/subjects.js')).apiVersions(),
    ),
    ...targetOptions(),
  ],
  examples: {
    "See a field's type, meaning and the fields inside it": 'explain yurtappset.spec.workload',
    'The same for an older API version': 'explain yas.spec --api-version v1alpha1',
    'See why a rule exists, with a wrong and a right example': 'explain unknown-field',
  },
};

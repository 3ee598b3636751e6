import type { CommandDefinition } from '../cli/command.js';
import { submitOptions, type SubmitOptions } from './cluster-options.js';
import { outputOption, pathOption, pathsArgument, repeatable, targetOptions } from './options.js';

const formats = ['text', 'markdown', 'json'] as const;
export type DiffFormat = (typeof formats)[number];

export interface DiffOptions extends SubmitOptions {
  readonly from?: readonly string[];
  readonly output: DiffFormat;
}

export const diff: CommandDefinition = {
  name: 'diff',
  summary: 'Show what would change, and which pools would restart',
  description:
    "Show what apply would change in each object and in each pool's workload, on the cluster or, with --from, since an old version of the input. Exits with 0 if nothing would change, with 1 if something would, and with 2 on any error or illegal update.",
  argument: pathsArgument(),
  options: [
    repeatable(
      pathOption(
        '--from <path>',
        'compare offline with this file, folder, kustomization or -; repeatable',
      ),
    ),
    outputOption(formats),
    ...submitOptions(
      targetOptions({
        openyurt: "the cluster's; with --from, .yurt.yaml's or auto",
        kubernetes: "the cluster's; with --from, .yurt.yaml's or the newest",
      }),
    ),
  ],
  examples: {
    'See which pools an edit would restart': 'diff -f set.yaml',
    'See which sets a change of NodePool would affect': 'diff -f pools.yaml --context production',
    'Compare with the last commit, with no cluster':
      'git show HEAD:set.yaml | kubectl yurt diff --from - -f set.yaml',
    "Write a pull request's comment for a whole repository": 'diff -R --from ../main . -o markdown',
  },
};

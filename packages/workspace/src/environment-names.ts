import { sep } from 'node:path';

/** Each folder in one of these is an environment. */
const parents = /^(clusters|environments|envs?|overlays|stages)$/;
const usualNames = new Map([
  ['dev', 'dev'],
  ['development', 'dev'],
  ['prod', 'prod'],
  ['production', 'prod'],
  ['preprod', 'preprod'],
  ['qa', 'qa'],
  ['stage', 'staging'],
  ['staging', 'staging'],
  ['uat', 'uat'],
]);

/**
 * Reads from a path which environments it is named for: `envs/eu/set.yaml` for "eu", and
 * `pools/prod.yaml` for "prod". The folders that all `paths` share tell none apart.
 */
export function environmentNames(paths: readonly string[]): (path: string) => string[] {
  const [first = [], ...others] = paths.map((path) => path.split(sep));
  const parting = first.findIndex((step, depth) => others.some((steps) => steps[depth] !== step));
  return (path) => {
    const steps = path.split(sep);
    const names = steps.flatMap((step, depth) => {
      if (parting === -1 || depth < parting) return [];
      const isFolder = depth < steps.length - 1;
      const usual = step.split(/[-_.]/).flatMap((word) => usualNames.get(word) ?? []);
      if (usual.length > 0 || !isFolder) return usual;
      return parents.test(steps[depth - 1] ?? '') && !/^(base|common|shared)$/.test(step)
        ? step
        : [];
    });
    return [...new Set(names)];
  };
}

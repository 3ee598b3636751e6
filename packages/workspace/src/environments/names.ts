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

const sharedFolders = /^(bases?|common|shared)$/;

/**
 * The environments that each path is named for: `envs/eu/set.yaml` for "eu", and `pools/prod.yaml`
 * for "prod". The folders that all paths share tell none apart.
 */
export function environmentNames(paths: readonly string[]): string[][] {
  const all = paths.map((path) => path.replace(/\.\w+$/, '').split(sep));
  const [first = []] = all;
  const parting = first.findIndex((step, depth) => all.some((steps) => steps[depth] !== step));
  if (parting === -1) return paths.map(() => []);
  const listed = new Set(all.flatMap((steps) => steps.filter((_, at) => isListed(steps, at))));
  const mirrors = mirrorsOf(all, listed);
  return all.map((steps) => {
    const names = steps.flatMap((step, depth) => {
      if (depth < parting) return [];
      const usual = step.split(/[-_.]/).flatMap((word) => usualNames.get(word) ?? []);
      const isName =
        listed.has(step) && (isListed(steps, depth) || mirrors.has(parentOf(steps, depth)));
      return isName && !usualNames.has(step) ? [...usual, step] : usual;
    });
    return [...new Set(names)];
  });
}

function isListed(steps: readonly string[], depth: number): boolean {
  const isFolder = depth < steps.length - 1;
  return (
    isFolder && parents.test(steps[depth - 1] ?? '') && !sharedFolders.test(steps[depth] ?? '')
  );
}

/** The folders that repeat several listed names, as pools/{eu,us}.yaml do for overlays/{eu,us}. */
function mirrorsOf(all: readonly string[][], listed: ReadonlySet<string>): Set<string> {
  const firstSeen = new Map<string, string>();
  const mirrors = new Set<string>();
  for (const steps of all) {
    for (const [depth, step] of steps.entries()) {
      if (!listed.has(step)) continue;
      const parent = parentOf(steps, depth);
      if ((firstSeen.get(parent) ?? step) === step) firstSeen.set(parent, step);
      else mirrors.add(parent);
    }
  }
  return mirrors;
}

function parentOf(steps: readonly string[], depth: number): string {
  return steps.slice(0, depth).join(sep);
}

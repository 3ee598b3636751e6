import { folderOf, isWithin, lineage } from '../paths.js';

/** Each folder in one of these names an environment, unless it is what they share. */
const listing =
  /\/(?:clusters|environments|envs?|overlays|stages)\/(?!(?:bases?|common|shared)\/)(?=([^/]+)\/)/g;
const usualNames = {
  dev: 'dev',
  development: 'dev',
  prod: 'prod',
  production: 'prod',
  preprod: 'preprod',
  qa: 'qa',
  stage: 'staging',
  staging: 'staging',
  uat: 'uat',
};

/**
 * Gives the environments that a path is named for: `envs/eu/set.yaml` for "eu", and
 * `pools/prod.yaml` for "prod" if `pools/staging.yaml` is among `paths`. Only a whole name counts.
 */
export function environmentNamer(paths: readonly string[]): (path: string) => string[] {
  // The folders that all paths share tell none apart.
  const shared = lineage(folderOf(paths[0] ?? '/')).find((folder) =>
    paths.every((path) => isWithin(folder, path)),
  );
  const listed = paths.flatMap((path) => [...path.matchAll(listing)].map(([, name = '']) => name));
  const known = new Map([
    ...listed.map((name) => [name, name] as const),
    ...Object.entries(usualNames),
  ]);
  const nameOfFile = (path: string): string | undefined =>
    known.get(path.slice(path.lastIndexOf('/') + 1).replace(/\.\w+$/, ''));

  const namedFiles = new Map<string, Set<string>>();
  for (const path of paths) {
    const [folder, name] = [folderOf(path), nameOfFile(path)];
    if (name) namedFiles.set(folder, (namedFiles.get(folder) ?? new Set<string>()).add(name));
  }
  return (path) => {
    const folder = folderOf(path);
    const steps = folder.slice(shared?.length).split('/');
    const own = (namedFiles.get(folder)?.size ?? 0) > 1 ? nameOfFile(path) : undefined;
    const names = [...steps.map((step) => known.get(step)), own];
    return [...new Set(names.filter((name) => name !== undefined))];
  };
}

/** `prod` meets `prod/eu`, and what has no name meets all, but `prod/us` does not meet `prod/eu`. */
export function areNamedApart(one: readonly string[], other: readonly string[]): boolean {
  return one.some((name) => !other.includes(name)) && other.some((name) => !one.includes(name));
}

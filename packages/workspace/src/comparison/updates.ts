import { checkObject } from '@yurt-toolkit/core/engine';
import { convert, createScope } from '@yurt-toolkit/core/kinds';
import { type Diagnostic, titleOf } from '@yurt-toolkit/core/model';
import type { Resource } from '@yurt-toolkit/schemas';
import type { Project } from '../reports.js';
import { differs, type Pair } from './pairs.js';
import type { NamedEnvironment, Occurrence, Snapshot } from './snapshot.js';

/** The errors that are the update's, and not the new manifest's. */
const updateRules = new Set([
  'forbidden-workload-update',
  'immutable-field',
  'immutable-workload-field',
]);

export function isIllegalUpdate({ rule, severity }: Diagnostic): boolean {
  return severity === 'error' && updateRules.has(rule);
}

/** The new side's environments, each with the old versions of its resources to be judged against. */
export function asUpdates({ envs }: Snapshot, pairs: readonly Pair[]): Project['environments'] {
  const byEnv = new Map<NamedEnvironment, Map<string, Resource>>();
  for (const pair of pairs) {
    const { before, after } = pair;
    const [old, next] = [before?.object.resource, after?.object.resource];
    if (!before || !after || !old || !next || !differs(pair) || wasRefused(before)) continue;
    const known = byEnv.get(after.env) ?? new Map<string, Resource>();
    byEnv.set(after.env, known.set(titleOf(next), convert(old, next.apiVersion)));
  }
  return envs.map((env) => ({
    ...env.environment,
    previous: (resource) => byEnv.get(env)?.get(titleOf(resource)),
  }));
}

/** A version with errors never reached the cluster, so its repair is no update of it. */
function wasRefused({ object: { value, target, variables } }: Occurrence): boolean {
  if (target === undefined || variables) return false;
  const { findings } = checkObject(value, { ...target, rules: {} }, { scope: createScope([]) });
  return findings.some(({ severity }) => severity === 'error');
}

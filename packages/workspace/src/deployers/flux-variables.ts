// The values that a Flux Kustomization gives to variables.
import type { Variables } from '@yurt-toolkit/core/engine';
import { holdsVariable, listAt, mapAt, textAt } from '@yurt-toolkit/core/model';
import { isKustomization } from '../overlays/graph.js';
import { objectsIn } from './checkout.js';
import type { Checkout } from './deployer.js';
import type { FluxKustomization } from './flux-objects.js';

/** Undefined where nothing is known of them. */
export function variablesOf(
  { spec, isFinal }: FluxKustomization,
  checkout: Checkout,
): Variables | undefined {
  if (!isFinal) return undefined;
  // A pipeline may fill them in before it pushes any other kind of artifact.
  let areAll = textAt(spec, ['sourceRef', 'kind']) === 'GitRepository';
  let values: Record<string, unknown> = {};
  for (const reference of listAt(spec, ['postBuild', 'substituteFrom'])) {
    const data = configMapData(reference, checkout);
    // A source that is not known may replace any value before it.
    values = data ? { ...values, ...data } : {};
    areAll &&= data !== undefined;
  }
  const entries = Object.entries({ ...values, ...mapAt(spec, ['postBuild', 'substitute']) });
  return {
    values: Object.fromEntries(
      entries.map(([name, value]) => [name, String(value).replaceAll('\n', '')]),
    ),
    areAll: areAll && !entries.some(([, value]) => holdsVariable(value)),
    isAlways: textAt(spec, ['postBuild', 'substituteStrategy']) === 'Always',
  };
}

/** Only if the repository has exactly one of that name, since each cluster may have its own. */
function configMapData(
  reference: unknown,
  checkout: Checkout,
): Record<string, unknown> | undefined {
  const name = textAt(reference, ['name']);
  if (name === undefined || textAt(reference, ['kind']) !== 'ConfigMap') return undefined;
  const files = checkout.paths.filter((path) => checkout.graph.files.textOf(path).includes(name));
  const mayBeChanged = (path: string): boolean =>
    isKustomization(path) &&
    new RegExp(`name\\W+${name.replace(/\W/g, '.')}\\b`).test(checkout.graph.files.textOf(path));
  const [only, other] = objectsIn(files, checkout, 'v1', 'ConfigMap').filter(
    ({ value }) => textAt(value, ['metadata', 'name']) === name,
  );
  const isClear =
    only && !other && only.document.ownedBy === undefined && !files.some(mayBeChanged);
  return isClear ? mapAt(only.value, ['data']) : undefined;
}

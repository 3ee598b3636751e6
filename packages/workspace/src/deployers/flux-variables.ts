// The values that a Flux Kustomization gives to variables.
import type { Variables } from '@yurt-toolkit/core/engine';
import { holdsVariable, listAt, mapAt, textAt } from '@yurt-toolkit/core/model';
import { isKustomization } from '../overlays/graph.js';
import { objectsIn } from './checkout.js';
import type { Checkout } from './deployer.js';
import type { Fields } from './fields.js';
import { type FluxKustomization, variableFilesOf } from './flux-objects.js';

/** Undefined where nothing is known of them. */
export function variablesOf(object: FluxKustomization, checkout: Checkout): Variables | undefined {
  const { spec, isFinal } = object;
  if (!isFinal) return undefined;
  const nearby = variableFilesOf(object, checkout);
  // A pipeline may fill them in before it pushes any other kind of artifact.
  let areAll = textAt(spec, ['sourceRef', 'kind']) === 'GitRepository';
  let values: Fields = {};
  for (const reference of listAt(spec, ['postBuild', 'substituteFrom'])) {
    const source =
      sourceAmong(nearby, reference, checkout) ?? sourceAmong(checkout.paths, reference, checkout);
    const isConfigMap = textAt(source, ['kind']) === 'ConfigMap';
    // A source that is not known may replace any value before it.
    if (source === undefined) values = {};
    else if (isConfigMap) values = { ...values, ...mapAt(source, ['data']) };
    else values = withoutKeysOf(source, values);
    areAll &&= isConfigMap;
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

/** A Secret's values would show in findings, so only its keys are read. */
function withoutKeysOf(secret: unknown, values: Fields): Fields {
  const own = { ...mapAt(secret, ['data']), ...mapAt(secret, ['stringData']) };
  return Object.fromEntries(Object.entries(values).filter(([name]) => !Object.hasOwn(own, name)));
}

/** Only if those files have exactly one of that name, since each cluster may have its own. */
function sourceAmong(paths: readonly string[], reference: unknown, checkout: Checkout): unknown {
  const [kind, name] = [textAt(reference, ['kind']), textAt(reference, ['name'])];
  if (name === undefined || (kind !== 'ConfigMap' && kind !== 'Secret')) return undefined;
  const files = paths.filter((path) => checkout.graph.files.textOf(path).includes(name));
  const mayBeChanged = (path: string): boolean =>
    isKustomization(path) &&
    new RegExp(`name\\W+${name.replace(/\W/g, '.')}\\b`).test(checkout.graph.files.textOf(path));
  const [only, other] = objectsIn(files, checkout, 'v1', kind).filter(
    ({ value }) => textAt(value, ['metadata', 'name']) === name,
  );
  if (!only || other || files.some(mayBeChanged)) return undefined;
  // SOPS leaves the keys as they are.
  const isEncryptedSecret = kind === 'Secret' && textAt(only.value, ['sops', 'mac']) !== undefined;
  return only.document.ownedBy === undefined || isEncryptedSecret ? only.value : undefined;
}

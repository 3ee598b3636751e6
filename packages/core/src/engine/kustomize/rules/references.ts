import { quote } from '../../../model/index.js';
import { descendants, nameIn } from '../values.js';
import { addTheComponent, type BuildFinding, type BuiltObject, mayMeet } from './rule.js';

/** The kind that a pod means by a name, by the last two keys of its path. */
const referredKinds = new Map([
  ['configMap.name', 'ConfigMap'],
  ['configMapRef.name', 'ConfigMap'],
  ['configMapKeyRef.name', 'ConfigMap'],
  ['secret.name', 'Secret'],
  ['secret.secretName', 'Secret'],
  ['secretRef.name', 'Secret'],
  ['secretKeyRef.name', 'Secret'],
  ['imagePullSecrets.name', 'Secret'],
]);

export function* renamedReferences(
  object: BuiltObject,
  all: readonly BuiltObject[],
): Generator<BuildFinding> {
  if (!/configMap|secret/i.test(object.place.document.text)) return;
  for (const [path, name] of descendants(object.value)) {
    if (typeof name !== 'string') continue;
    const keys = path.filter((step) => typeof step === 'string').slice(-2);
    const kind = referredKinds.get(keys.join('.'));
    if (kind === undefined) continue;
    const near = all.filter((one) => one.history.kind === kind && mayMeet(one, object));
    const renamed = near.find(({ history }) => history.names.includes(name));
    if (renamed === undefined || near.some((one) => nameIn(one.value) === name)) continue;

    const { generator } = renamed.history;
    const advice = generator ? 'Set "disableNameSuffixHash" and write its full name' : 'Write that';
    const message = `kustomize renames the ${kind} ${quote(name)} to ${quote(nameIn(renamed.value))}, but not this reference, so pods will not find it. ${advice}, or ${addTheComponent}.`;
    const related = generator
      ? { message: 'It is generated here.', path: [], place: generator }
      : { message: 'It is defined here.', path: ['metadata', 'name'], place: renamed.place };
    const finding = { rule: 'renamed-reference', path, message, related: [related] } as const;
    yield { object, finding, covers: { object, path } };
  }
}

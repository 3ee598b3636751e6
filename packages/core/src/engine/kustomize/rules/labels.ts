import { mapAt, ownValue, type Path, quote, quoteSome, valueAt } from '../../../model/index.js';
import { addedLabels } from '../selection.js';
import { nameIn } from '../values.js';
import { addTheComponent, type BuildFinding, type BuiltObject, mayMeet } from './rule.js';

const podLabelPaths: readonly Path[] = [['spec', 'workload'], ['spec']].flatMap((holder) =>
  ['deploymentTemplate', 'statefulSetTemplate'].map((template) => [
    ...holder,
    ...['workloadTemplate', template, 'spec', 'template', 'metadata', 'labels'],
  ]),
);

export function* labelsThatMissPods(
  object: BuiltObject,
  all: readonly BuiltObject[],
): Generator<BuildFinding> {
  const path = podLabelPaths.find((candidate) => valueAt(object.value, candidate));
  if (path === undefined) return;
  const podLabels = mapAt(object.value, path);
  for (const service of all) {
    if (service.history.kind !== 'Service' || !mayMeet(service, object)) continue;
    const written = service.history.layers.map(({ value }) => mapAt(value, ['spec', 'selector']));
    const meant = Object.fromEntries(written.flatMap((selector) => Object.entries(selector)));
    const isMeant = Object.keys(meant).length > 0 && unmatched(meant, podLabels).length === 0;
    const selector = mapAt(service.value, ['spec', 'selector']);
    const missing = isMeant ? unmatched(selector, podLabels) : [];
    const cause = service.history.kustomizations
      .flatMap(addedLabels)
      .find(
        ({ key, value, inSelectors }) =>
          inSelectors && missing.includes(key) && selector[key] === value,
      );
    if (cause === undefined) continue;

    const name = ({ value }: BuiltObject): string => quote(nameIn(value));
    yield {
      object,
      origin: { place: cause.place, anchor: 'entry' },
      covers: { object: service, path: ['spec', 'selector'] },
      finding: {
        rule: 'labels-miss-pods',
        path,
        message: `kustomize sets ${quoteSome(missing)} in the selector of the Service ${name(service)}, but not on the pods of the ${object.history.kind} ${name(object)}, so the Service no longer selects them. Use "labels" without "includeSelectors", or ${addTheComponent}.`,
        related: [
          {
            message: 'This selector is changed.',
            path: ['spec', 'selector'],
            place: service.place,
          },
          { message: 'These labels are not.', path },
        ],
      },
    };
  }
}

/** The controller labels each pod with its pool, so OpenYurt's own keys are not held against it. */
function unmatched(selector: Record<string, unknown>, labels: Record<string, unknown>): string[] {
  return Object.keys(selector).filter(
    (key) => !key.includes('openyurt.io/') && ownValue(labels, key) !== selector[key],
  );
}

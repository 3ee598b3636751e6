import {
  edgexComponents,
  edgexVersions,
  findEdgexVersion,
  planKind,
} from '@yurt-toolkit/core/kinds';
import { nodeLabel } from '@yurt-toolkit/core/model';
import { describeField } from '@yurt-toolkit/core/schema';
import type { Shape } from '@yurt-toolkit/schemas';
import { shapeAt } from '../../manifest/shapes.js';
import { patternOf, refersToPool } from '../pools/mentions.js';
import { probe } from './cursor.js';
import { isPoolLabelMap, poolLabelKeys, poolLabelValues, poolNames } from './pools.js';
import type { Place, ValueSuggestion } from './suggestion.js';
import { namesInPod } from './template.js';

type Source = (place: Place) => ValueSuggestion[];

const containers: Source = (place) => namesInPod(place, ['containers', 'initContainers']);
const operators = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

function plain(values: readonly string[]): ValueSuggestion[] {
  return values.map((value) => ({ value }));
}

/** A volume can show fewer of a pod's fields than a variable can. */
function podFields({ path }: Place): ValueSuggestion[] {
  const further = path.includes('downwardAPI')
    ? ['metadata.labels', 'metadata.annotations']
    : ['spec.nodeName', 'spec.serviceAccountName', 'status.hostIP', 'status.podIP'];
  return plain(['metadata.name', 'metadata.namespace', 'metadata.uid', ...further]);
}

/** Values that the schema does not list, by the end of their path. */
const sources: readonly (readonly [RegExp, Source])[] = [
  [/(containerImages\.\*\.name|\.image\.containerName)$/, containers],
  [/\.patch\..*\.containers\.\*\.name$/, (place) => namesInPod(place, ['containers'])],
  [/\.patch\..*\.initContainers\.\*\.name$/, (place) => namesInPod(place, ['initContainers'])],
  [/Template\.spec\.template\.spec\.containers\.\*\.name$/, patchedContainers],
  [/\.volumeMounts\.\*\.name$/, volumes],
  [/nodepoolSelector\.matchExpressions\.\*\.key$/, poolLabelKeys],
  [/nodepoolSelector\.matchExpressions\.\*\.values\.\*$/, expressionValues],
  [
    /nodeSelector(Term|Terms\.\*)?\.matchExpressions\.\*\.key$/,
    () => [{ value: nodeLabel, detail: "A node's pool" }],
  ],
  [/[sS]elector\.matchExpressions\.\*\.operator$/, () => plain(operators)],
  [/\.fieldRef\.fieldPath$/, podFields],
  [/^subject\.name$/, subjects],
  [/^metadata\.annotations\.yurt-toolkit\/rollout-plan$/, plans],
  [/^spec\.version$/, versions],
  [/^spec\.components\.\*\.name$/, components],
];

/** The scalars worth offering at a place, without those that its list already has. */
export function valueSuggestions(place: Place, shape: Shape): ValueSuggestion[] {
  const { object, path } = place;
  const isItem = typeof path.at(-1) === 'number';
  const isName =
    path.at(-1) === 'name' && typeof path.at(-2) === 'number' && path.at(-3) !== 'volumeMounts';
  const taken = new Set([probe]);
  if (isItem) for (const text of object.textsAt(path.slice(0, -1))) taken.add(text);
  if (isName) for (const text of object.textsAt(path.slice(0, -2), 'name')) taken.add(text);
  return candidates(place, shape).filter(({ value }) => !taken.has(String(value)));
}

function candidates(place: Place, shape: Shape): ValueSuggestion[] {
  const { object, path, target } = place;
  const parentPath = path.slice(0, -1);
  const step = String(path.at(-1));
  if (shape.type === 'string') {
    if (refersToPool(object, path)) return poolNames(place);
    if (isPoolLabelMap({ ...place, path: parentPath })) return poolLabelValues(place, step);
    const pattern = patternOf(path);
    const source = sources.find(([ending]) => ending.test(pattern))?.[1];
    if (source) return source(place);
  }
  const parent = shapeAt(object, parentPath);
  const usual =
    parent?.type === 'object' ? describeField(parent, step, target)?.default : undefined;
  const values = knownValues(shape) ?? (usual === undefined ? [] : [usual]);
  return values.map((value) => ({ value, detail: value === usual ? 'The default' : undefined }));
}

function knownValues(shape: Shape): readonly (string | boolean)[] | undefined {
  if (shape.type === 'boolean') return [true, false];
  return shape.type === 'string' ? (shape.enum ?? shape.suggestions) : undefined;
}

function volumes(place: Place): ValueSuggestion[] {
  const { object } = place;
  const claims = object.inTemplate('spec', 'volumeClaimTemplates');
  return [...namesInPod(place, ['volumes']), ...plain(object.textsAt(claims, 'metadata', 'name'))];
}

/** In a whole resource, a container's name is new. */
function patchedContainers(place: Place): ValueSuggestion[] {
  const { workspace, manifest } = place.context;
  return workspace.roleOf(manifest.file) === 'patch' ? namesInPod(place, ['containers']) : [];
}

function expressionValues(place: Place): ValueSuggestion[] {
  return poolLabelValues(place, place.object.textAt([...place.path.slice(0, -2), 'key']) ?? '');
}

function subjects({ context: { environment }, object }: Place): ValueSuggestion[] {
  const kind = object.textAt(['subject', 'kind']);
  const kinds = kind ? [kind] : ['YurtAppSet', 'YurtAppDaemon'];
  return environment.summaries
    .flatMap((summary) => summary.objects())
    .flatMap(({ resource }) =>
      resource?.metadata.name && kinds.includes(resource.kind)
        ? { value: resource.metadata.name, detail: resource.kind }
        : [],
    );
}

function plans({ context: { environment } }: Place): ValueSuggestion[] {
  const { scope } = environment;
  const known = [...scope.objects(planKind), ...scope.objectsBeyond(planKind)];
  return plain([...new Set(known.map(({ name }) => name))]);
}

function versions({ target }: Place): ValueSuggestion[] {
  return edgexVersions(target).map(({ name, number }) => ({
    value: name,
    detail: `EdgeX ${number}`,
  }));
}

function components({ object, target }: Place): ValueSuggestion[] {
  const version = findEdgexVersion(object.textAt(['spec', 'version']), target);
  if (version === undefined) return [];
  return edgexComponents(version, object.isTrue(['spec', 'security'])).map((value) => ({
    value,
    detail: version.required.includes(value) ? 'Runs without being named' : undefined,
  }));
}

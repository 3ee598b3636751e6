import { isClean, type KindDefinition, type Resource, type Target } from '@yurt-toolkit/schemas';
import { type Finding, isList, isObject, type Path, type Settings } from '../model/index.js';
import { checkStructure, chooseTarget, recognise } from '../schema/index.js';
import { analyseKubernetesObject, type KubernetesAnalysis } from './analyse-kubernetes.js';
import { hasUnknownType, isAboutVariable } from './variables/find.js';
import { withStandIns } from './variables/stand-ins.js';
import { undeclaredVariables } from './variables/undeclared.js';

/** All that can be said of one object without knowing any other. */
export interface ObjectAnalysis {
  /** As it was read. */
  readonly value: unknown;
  /** Whether it is an OpenYurt resource, or was meant to be one. */
  readonly ours: boolean;
  /** Whether its text has Flux's variables, and they count as unknown. */
  readonly variables?: boolean;
  readonly definition?: KindDefinition;
  readonly target?: Target;
  /** What the author meant, if that fits the resource's type. */
  readonly resource?: Resource;
  /** What rules judge instead, if only a variable in the place of a list or map is in the way. */
  readonly approximation?: Resource | undefined;
  readonly builtIn?: KubernetesAnalysis['builtIn'];
  /** Whether the target acts on this kind and version at all. */
  readonly runs: boolean;
  /** Whether its kind, fields or types are at fault, as they are in mis-indented text. */
  readonly misshapen: boolean;
  readonly findings: readonly Finding[];
  /** Maps a path in `resource` to the one in `value`, where a key was misspelt, say. */
  readonly writtenPath?: (path: Path) => Path;
}

const bareList: Finding = {
  rule: 'not-an-object',
  path: [0],
  message:
    'kubectl does not take a bare list of resources. Separate them with "---", or put them ' +
    'under the "items" of a List.',
};

/**
 * `spelling` gives the text of the scalar at a path, where the object has a text. With `variables`,
 * `${NAME}` stands for a value that is not known yet.
 */
export function analyseObject(
  value: unknown,
  settings: Settings,
  spelling?: (path: Path) => string | undefined,
  variables = false,
): ObjectAnalysis {
  if (variables && hasUnknownType(value)) {
    return { value, ours: false, runs: false, misshapen: false, findings: [] };
  }
  const recognition = isObject(value) ? recognise(value, settings) : undefined;
  if (recognition?.definition === undefined || !isObject(value)) {
    const findings = recognition?.findings ?? (holdsResources(value, settings) ? [bareList] : []);
    const ours = findings.length > 0;
    const other = { value, ours, variables, runs: false, misshapen: ours, findings };
    if (ours || !settings.checksKubernetesKinds) return other;
    return { ...other, ...analyseKubernetesObject(value, settings, spelling, variables) };
  }

  const { definition } = recognition;
  const { target: chosen, runs, finding } = chooseTarget(definition, settings, value);
  const target = variables ? { ...chosen, variables } : chosen;
  const findings = [...recognition.findings, ...(finding ? [finding] : [])];
  if (variables) findings.push(...undeclaredVariables(value, definition.shape, settings));
  const known = { value, ours: true, variables, definition, target, runs };
  if (recognition.findings.length === 0 && isClean(definition, value, target)) {
    const resource = inNamespace(value as unknown as Resource, definition, settings);
    return { resource, misshapen: false, findings, ...known };
  }

  const meant = withMeantType(value, definition, recognition.findings);
  const filled = variables ? withStandIns(meant, definition.shape) : meant;
  const structure = checkStructure(filled, definition.shape, target, definition, spelling);
  const faults = structure.findings.filter((fault) => !variables || !isAboutVariable(fault, value));
  const resource = structure.sound
    ? inNamespace(structure.value as Resource, definition, settings)
    : undefined;
  return {
    resource: filled === meant ? resource : undefined,
    approximation: filled === meant ? undefined : resource,
    misshapen:
      recognition.findings.length > 0 || faults.some(({ rule }) => rule !== 'newer-kubernetes'),
    findings: [...findings, ...faults],
    writtenPath: (path) => structure.writtenPath(path),
    ...known,
  };
}

function inNamespace(
  resource: Resource,
  definition: KindDefinition,
  { namespace }: Settings,
): Resource {
  if (namespace === undefined || !definition.namespaced || resource.metadata.namespace)
    return resource;
  return { ...resource, metadata: { ...resource.metadata, namespace } };
}

function holdsResources(value: unknown, settings: Settings): boolean {
  return isList(value) && value.some((item) => isObject(item) && recognise(item, settings));
}

/** Corrects a faulty `kind` or `apiVersion`, which has its finding, so that the rest is checked. */
function withMeantType(
  value: Record<string, unknown>,
  definition: KindDefinition,
  findings: readonly Finding[],
): Record<string, unknown> {
  const meant = { ...value };
  for (const key of ['apiVersion', 'kind'] as const) {
    if (findings.some(({ path }) => path[0] === key)) meant[key] = definition[key];
  }
  return meant;
}

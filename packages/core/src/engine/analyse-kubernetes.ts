// Kubernetes' own kinds. They are checked only where they deploy together with one of ours.
import {
  findKubernetesKind,
  kubernetesShape,
  latestRelease,
  type ObjectShape,
  type Target,
} from '@yurt-toolkit/schemas';
import { type Finding, isObject, type Path, type Settings, textAt } from '../model/index.js';
import { checkKubernetesType, checkStructure, type Spelling } from '../schema/index.js';
import { isAboutVariable } from './variables/find.js';
import { withStandIns } from './variables/stand-ins.js';

export function targetForOtherKinds({ openyurt, kubernetes }: Settings): Target {
  return { openyurt: openyurt === 'auto' ? latestRelease : openyurt, kubernetes };
}

/** Undefined for any other kind, and for a patch of kustomize's. */
export function shapeOfKubernetesObject(value: unknown): ObjectShape | undefined {
  if (!isObject(value) || '$patch' in value) return undefined;
  const type = findKubernetesKind(value.apiVersion, value.kind)?.type;
  return type && kubernetesShape(type);
}

export interface KubernetesAnalysis {
  /** Set on one of Kubernetes' own kinds, once it is checked. `meant` fits the shape. */
  readonly builtIn?: { readonly shape: ObjectShape; readonly meant: unknown };
  readonly misshapen?: boolean;
  readonly findings: readonly Finding[];
  readonly writtenPath?: (path: Path) => Path;
}

export function analyseKubernetesObject(
  value: unknown,
  settings: Settings,
  spelling: Spelling | undefined,
  variables: boolean,
): KubernetesAnalysis {
  const ofType = checkKubernetesType(value, settings.kubernetes);
  const shape = ofType.length === 0 ? shapeOfKubernetesObject(value) : undefined;
  if (shape === undefined) return { findings: ofType };

  const filled = variables ? withStandIns(value, shape) : value;
  const target = { ...targetForOtherKinds(settings), variables };
  const structure = checkStructure(filled, shape, target, undefined, spelling);
  const isPart = mayBePartial(value);
  const faults = structure.findings
    .filter((fault) => !(variables && isAboutVariable(fault, value)))
    .filter((fault) => !isOfTemplate(fault, value, settings))
    .filter(({ rule }) => !(isPart && rule === 'missing-field'));
  const isWhole = structure.sound && filled === value && !isPart;
  return {
    builtIn: { shape, meant: isWhole ? structure.value : undefined },
    misshapen: faults.some(({ rule }) => rule !== 'newer-kubernetes'),
    findings: shape.name === 'Secret' ? faults.map(withoutValue) : faults,
    writtenPath: (path) => structure.writtenPath(path),
  };
}

function annotationOf(value: unknown, key: string): string {
  return textAt(value, ['metadata', 'annotations', key]) ?? '';
}

/** This is how Flux and Argo CD set a few fields of an object that someone else has made. */
function mayBePartial(value: unknown): boolean {
  return (
    annotationOf(value, 'kustomize.toolkit.fluxcd.io/ssa').toLowerCase() === 'merge' ||
    annotationOf(value, 'argocd.argoproj.io/sync-options').includes('Validate=false')
  );
}

/**
 * Whether a finding is about an expression in quotes, which a tool such as Ansible fills in, or
 * about a placeholder of the Argo CD Vault Plugin.
 */
export function isOfTemplate({ path }: Finding, value: unknown, { literal }: Settings): boolean {
  const text = textAt(value, path)?.slice(0, 1000) ?? '';
  const hasVaultPath = annotationOf(value, 'avp.kubernetes.io/path') !== '';
  const placeholder = hasVaultPath ? /<.+>/ : /<path:.+>/;
  // Argo CD may find the plugin by itself, so an Application need not name it.
  return placeholder.test(text) || (!literal && /\{\{.*\}\}/.test(text));
}

/** The usual messages and repairs quote the value. */
function withoutValue(finding: Finding): Finding {
  const { rule, path, anchor } = finding;
  if (anchor === 'key') return finding;
  if (rule === 'unquoted-string') {
    const message =
      'This value must be a string, but kubectl reads it as a number or a boolean. Quote it.';
    const changes = [{ action: 'quote', path, isSecret: true }] as const;
    return { rule, path, message, repair: { title: 'Quote it', changes } };
  }
  const message =
    'This value does not fit its field. It is not shown, since it is in a Secret. Under "data" and "stringData", write one string for each key.';
  return { rule, path, message };
}

import { type KubernetesMinor, newestKubernetes, type Runtime } from '@yurt-toolkit/schemas';
import type { Severity } from './catalogue.js';
import { ownValue } from './json.js';

export const securityLevels = ['privileged', 'baseline', 'restricted'] as const;

/** One of the Pod Security Standards. */
export interface SecurityStandard {
  readonly level: (typeof securityLevels)[number];
  /** The minor version of Kubernetes that it is pinned to, or `Infinity` for the latest. */
  readonly version: number;
}

export interface Settings {
  /** `auto` judges each resource by the newest release that runs its kind and version natively. */
  readonly openyurt: Runtime | 'auto';
  /** Replaces `openyurt` for the kinds that another controller runs in a cluster. */
  readonly openyurtByKind?: Readonly<Partial<Record<string, Runtime | 'auto'>>>;
  readonly kubernetes: KubernetesMinor;
  /** Where a namespaced resource goes if it names none, as with kubectl's `-n`. */
  readonly namespace?: string | undefined;
  /** Takes `${NAME}` as the cluster would, where offline it is a value that Flux fills in. */
  readonly literal?: boolean;
  /** Set by the engine for a document that deploys together with an OpenYurt resource. */
  readonly checksKubernetesKinds?: boolean;
  /** The variables that something is known to fill in. `*` stands for all. */
  readonly declaredVariables?: readonly string[] | undefined;
  /** What is enforced in a namespace whose Namespace is not known. */
  readonly podSecurity?: SecurityStandard | undefined;
  /** Severities that replace the catalogue's, by rule id. */
  readonly rules: Readonly<Record<string, Severity | 'off'>>;
}

export const defaultSettings: Settings = {
  openyurt: 'auto',
  kubernetes: newestKubernetes,
  rules: {},
};

/** Whose judgement applies to a kind. */
export function runtimeFor(settings: Settings, kind: string): Settings['openyurt'] {
  return ownValue(settings.openyurtByKind, kind) ?? settings.openyurt;
}

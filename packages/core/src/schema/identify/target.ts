import {
  definitionsOf,
  findDefinition,
  type KindDefinition,
  latestRelease,
  newestKubernetes,
  type Release,
  releaseOf,
  type Target,
} from '@yurt-toolkit/schemas';
import {
  type Finding,
  migrateCommand,
  runtimeFor,
  type Settings,
  valueAt,
} from '../../model/index.js';

export interface TargetChoice {
  readonly target: Target;
  /** False where the chosen release would never act on the resource, so that no rule applies. */
  readonly runs: boolean;
  readonly finding?: Finding;
}

const replacedByAppSet = ['UnitedDeployment', 'YurtAppDaemon', 'YurtAppOverrider'];

/**
 * Decides whose judgement applies to a kind and version, and whether that runtime takes it.
 * `value` is the object itself, where there is one.
 */
export function chooseTarget(
  definition: KindDefinition,
  settings: Settings,
  value?: unknown,
): TargetChoice {
  const server = serverOf(settings);
  if (definition.served.length === 0)
    return { target: { openyurt: 'embedded', ...server }, runs: true };
  const openyurt = runtimeFor(settings, runningKind(definition, value));
  const home =
    (subjectOf(definition, value) ?? definition).native.at(-1) ??
    definition.served.at(-1) ??
    latestRelease;
  const atHome = { openyurt: home, ...server };
  if (openyurt === 'auto') {
    const finding = home === latestRelease ? undefined : outdated(definition, home);
    return { target: atHome, runs: true, finding };
  }
  if (openyurt === 'embedded') {
    if (definition.embedded) return { target: { openyurt, ...server }, runs: true };
    return { target: atHome, runs: true, finding: notEmbedded(definition, home) };
  }
  const release = releaseOf(openyurt);
  if (!definition.served.includes(release)) {
    return { target: atHome, runs: false, finding: notServed(definition, release) };
  }
  const target = { openyurt, ...server };
  const native = nativeVersion(definition, release);
  if (native === undefined) {
    return { target, runs: false, finding: noController(definition, release) };
  }
  const finding = native === definition ? undefined : converted(definition, native, release);
  return { target, runs: true, finding };
}

function serverOf({ kubernetes }: Settings): Omit<Target, 'openyurt'> {
  return kubernetes > newestKubernetes ? { kubernetes, keepsUnknownFields: true } : { kubernetes };
}

/** An overrider is applied by the controller of its subject. */
function runningKind({ kind }: KindDefinition, value: unknown): string {
  const subject = kind === 'YurtAppOverrider' ? valueAt(value, ['subject', 'kind']) : undefined;
  return typeof subject === 'string' ? subject : kind;
}

/** An overrider acts on a YurtAppSet only in the releases that run that set as v1alpha1. */
function subjectOf({ kind }: KindDefinition, value: unknown): KindDefinition | undefined {
  const isOfSet =
    kind === 'YurtAppOverrider' && valueAt(value, ['subject', 'kind']) === 'YurtAppSet';
  return isOfSet ? findDefinition('apps.openyurt.io/v1alpha1', 'YurtAppSet') : undefined;
}

function nativeVersion({ kind }: KindDefinition, release: Release): KindDefinition | undefined {
  return definitionsOf(kind).findLast((candidate) => candidate.native.includes(release));
}

function wayForward(definition: KindDefinition, release: Release): string | undefined {
  const native = nativeVersion(definition, release);
  const command = `with ${migrateCommand(release)}`;
  if (native !== undefined) return `rewrite it as ${native.apiVersion} ${command}`;
  if (!replacedByAppSet.includes(definition.kind)) return undefined;
  if (definition.kind !== 'YurtAppOverrider') return `rewrite it as a YurtAppSet ${command}`;
  const hasTweaks = findDefinition('apps.openyurt.io/v1beta1', 'YurtAppSet')?.served.includes(
    release,
  );
  return hasTweaks
    ? `move its entries to the workloadTweaks of a v1beta1 YurtAppSet ${command}`
    : undefined;
}

function releaseSpan(span: readonly Release[]): string {
  return span.length === 1 ? span.join('') : `${span[0] ?? ''} to ${span.at(-1) ?? ''}`;
}

function outdated(definition: KindDefinition, home: Release): Finding {
  const way = wayForward(definition, latestRelease);
  const pin = 'set the OpenYurt version to the one that you run';
  return {
    rule: 'outdated-version',
    path: ['apiVersion'],
    message:
      `${definition.kind} ${definition.version} is checked against OpenYurt ${home}, the last ` +
      `release that runs it natively. ` +
      (way ? `For ${latestRelease}, ${way}; or ${pin}.` : `Nothing replaces it: ${pin}.`),
  };
}

function notEmbedded({ kind }: KindDefinition, home: Release): Finding {
  return {
    rule: 'not-run-by-embedded',
    path: ['kind'],
    message:
      `The embedded controller does not run ${kind}, so it is checked against OpenYurt ${home}. ` +
      `Make sure that the cluster has OpenYurt's own controller for it.`,
  };
}

function notServed(definition: KindDefinition, release: Release): Finding {
  const { kind, version } = definition;
  const way = wayForward(definition, release);
  const other = `target a release that serves it (${releaseSpan(definition.served)})`;
  const nextStep = `Either ${way ?? 'remove it'} or ${other}.`;
  if (definitionsOf(kind).some(({ served }) => served.includes(release))) {
    const message = `OpenYurt ${release} does not serve ${kind} as ${version}. ${nextStep}`;
    return { rule: 'version-not-served', path: ['apiVersion'], message };
  }
  const message = `OpenYurt ${release} has no ${kind}. ${nextStep}`;
  return { rule: 'kind-not-served', path: ['kind'], message };
}

function noController(definition: KindDefinition, release: Release): Finding {
  return {
    rule: 'no-controller',
    path: ['kind'],
    message:
      `OpenYurt ${release} stores a ${definition.kind} but has no controller for it, so nothing ` +
      `happens. Either ${wayForward(definition, release) ?? 'remove it'} or run the embedded controller.`,
  };
}

function converted(definition: KindDefinition, native: KindDefinition, release: Release): Finding {
  return {
    rule: 'converted-version',
    path: ['apiVersion'],
    message:
      `OpenYurt ${release} converts ${definition.kind} ${definition.version} to ${native.version} ` +
      `before it acts on it. To avoid the conversion, rewrite it as ${native.apiVersion} with ${migrateCommand(release)}.`,
  };
}

import type { Container, PodSpec } from '@yurt-toolkit/schemas';
import type { StringMap } from '../metadata.js';
import type { Field } from '../field.js';

export const probeFields = ['livenessProbe', 'readinessProbe', 'startupProbe'] as const;

export const hookFields = ['postStart', 'preStop'] as const;

/** What a workload's controller adds to each pod that it creates from the template. */
export interface PodAdditions {
  /** The names of claim templates. Each becomes a volume, in place of any of the same name. */
  readonly claims: readonly string[];
  readonly labelKeys: readonly string[];
  /** A StatefulSet replaces `hostname` and `subdomain`. */
  readonly isOfStatefulSet?: boolean;
}

export interface PodContainer {
  readonly container: Container;
  readonly field: Field;
  /** A sidecar is an init container that keeps running. */
  readonly role: 'init' | 'sidecar' | 'regular';
}

/** What the checks of one part of a pod need to know about the rest. */
export interface PodContext {
  readonly spec: PodSpec;
  /** The place of `spec`. */
  readonly field: Field;
  readonly labels: StringMap | undefined;
  readonly additions: PodAdditions;
  /** In the order in which they start. */
  readonly containers: readonly PodContainer[];
}

export function listContainers(spec: PodSpec, field: Field): PodContainer[] {
  const containers: PodContainer[] = [];
  field.each('initContainers', spec.initContainers, (container, item) => {
    const keepsRunning = container.restartPolicy === 'Always' && field.has('SidecarContainers');
    containers.push({ container, field: item, role: keepsRunning ? 'sidecar' : 'init' });
  });
  field.each('containers', spec.containers, (container, item) => {
    containers.push({ container, field: item, role: 'regular' });
  });
  return containers;
}

/** With the init containers first. */
export function containersOf(spec: PodSpec | undefined): Container[] {
  return [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
}

/** The deprecated field counts where the other is empty. */
export function serviceAccountField(spec: PodSpec): 'serviceAccountName' | 'serviceAccount' {
  return spec.serviceAccountName ? 'serviceAccountName' : 'serviceAccount';
}

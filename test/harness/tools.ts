import { findProgram } from './binaries.js';

export function findKustomize(): string | undefined {
  return findProgram('kustomize', 'kustomize');
}

export function findHelm(): string | undefined {
  return findProgram('helm', 'kubernetes-helm');
}

export function findActionlint(): string | undefined {
  return findProgram('actionlint', 'actionlint');
}

export function findBubblewrap(): string | undefined {
  return findProgram('bwrap', 'bubblewrap');
}

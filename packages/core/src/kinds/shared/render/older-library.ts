import { kubernetesLibraryOf, type Target } from '@yurt-toolkit/schemas';
import { type Finding, type Path, quote } from '../../../model/index.js';
import { nameOf } from '../rule.js';

/** The target as its manager's own Kubernetes types see it, if those are older than the server. */
export function olderLibraryOf({ openyurt, kubernetes }: Target): Target | undefined {
  const library = openyurt === 'embedded' ? kubernetes : kubernetesLibraryOf(openyurt);
  return library < kubernetes ? { openyurt, kubernetes: library } : undefined;
}

export function droppedField(path: Path, library: Target): Finding {
  const message = `${nameOf(library)} is built on Kubernetes 1.${library.kubernetes}, which has no ${quote(String(path.at(-1)))} here, so it silently drops the field. Remove it, or upgrade OpenYurt.`;
  return { rule: 'field-dropped-by-release', path, message, anchor: 'key' };
}

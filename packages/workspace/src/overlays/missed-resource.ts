import { historiesOf, type Kustomization } from '@yurt-toolkit/core/engine';
import { suggest } from '@yurt-toolkit/core/model';
import type { PlacedFinding } from './placed-finding.js';

/** The resource that a patch which matches none was likely meant for. Its name may be the slip. */
export function missedResource(
  kustomization: Kustomization,
  kind: string | undefined,
  name: string,
): PlacedFinding['related'] {
  const ofKind = historiesOf(kustomization).filter((history) => history.kind === kind);
  const names = ofKind.flatMap((history) => history.names);
  const likely = ofKind.length === 1 ? names[0] : suggest(name, names)?.word;
  const [layer] = ofKind.find((history) => likely && history.names.includes(likely))?.layers ?? [];
  if (layer === undefined || names.includes(name)) return undefined;
  return {
    place: { document: layer.written.document, path: [...layer.path, 'metadata', 'name'] },
    message: `The ${kind ?? 'resource'} has this name.`,
  };
}

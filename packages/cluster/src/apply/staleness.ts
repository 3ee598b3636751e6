// A manifest that names a resourceVersion applies only to that version, as with kubectl.
import { contentOf, type LiveObject } from '@yurt-toolkit/core/live';
import { deepEqual, textAt } from '@yurt-toolkit/core/model';
import { errorAt, type Prepared, type Remark, type Step } from './step.js';

const versionPath = ['metadata', 'resourceVersion'];

/** None where the stored object is as the manifest has it, so that a run can be repeated. */
export function requiredVersion(
  { source, payload }: Prepared,
  live: LiveObject | undefined,
): string | undefined {
  const version = textAt(source.value, versionPath);
  if (version === undefined || version === '') return undefined;
  return live && deepEqual(contentOf(live), contentOf(payload)) ? undefined : version;
}

export function isStale({ live, resourceVersion }: Step): boolean {
  if (live === undefined || resourceVersion === undefined) return false;
  return live.metadata.resourceVersion !== resourceVersion;
}

export function staleRemark({ source, resource }: Step): Remark {
  const message = `This ${resource.kind} has changed on the cluster since it was exported, and applying it would undo that. Export it again and repeat your edit. To go back to this copy on purpose, add --restore.`;
  return errorAt(source, 'stale-object', versionPath, message);
}

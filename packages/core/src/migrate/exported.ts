import { joinWords, type Path, valueAt } from '../model/index.js';
import { withoutPath } from './values.js';

const ofMetadata = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'managedFields',
  'selfLink',
];

/** What `kubectl get` prints about the stored object, which would be false of the migrated one. */
const recorded: readonly Path[] = [
  ['status'],
  ...ofMetadata.map((key) => ['metadata', key]),
  ['metadata', 'annotations', 'kubectl.kubernetes.io/last-applied-configuration'],
];

export function withoutRecords<T>(written: T): { manifest: T; notes: string[] } {
  const present = recorded.filter((path) => valueAt(written, path) !== undefined);
  const manifest = present.reduce(
    (rest, path) => withoutPath(rest, path, path.length - 2),
    written,
  );
  const names = joinWords(
    present.map((path) => String(path.at(-1))),
    'and',
  );
  const note = `What the cluster recorded about the old object is left out: ${names}.`;
  return { manifest, notes: present.length > 0 ? [note] : [] };
}

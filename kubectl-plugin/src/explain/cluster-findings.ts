import { colours } from '../terminal/index.js';
import { wrap } from './wrap.js';

/** What `apply` and `diff` report from a cluster's answers, beside the catalogue's rules. */
export const clusterFindings: ReadonlyMap<string, string> = new Map([
  ['cannot-apply', 'The document lacks a kind or a usable name, or contradicts -n.'],
  [
    'crd-loses-data',
    'Under this CRD, stored objects would lose fields or their served version. "install --upgrade -f" makes such a change safely.',
  ],
  [
    'field-conflict',
    'Another manager has set the field to another value. Remove the field, or take it over with --force-conflicts.',
  ],
  [
    'server-refusal',
    'The API server or a webhook refused the object, in the words that the finding quotes.',
  ],
  [
    'server-warning',
    'The API server or a webhook accepted the object, with the warning that the finding quotes.',
  ],
  [
    'stale-object',
    'The manifest has a resourceVersion, and the stored object has changed since. Export it again, or go back to this copy with --restore.',
  ],
]);

export function formatClusterFinding(id: string, meaning: string): string {
  const origin = 'It comes from the cluster rather than from a rule, so no setting silences it.';
  return [`${colours.bold(id)}\n`, wrap(meaning, 2), wrap(origin, 0)].join('\n');
}

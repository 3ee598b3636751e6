import type { Finding } from './finding.js';
import type { Path } from './path.js';

/** Rewrites every path of a finding that leads into its own resource. */
export function mapPaths(finding: Finding, map: (path: Path) => Path): Finding {
  const { repair, related } = finding;
  return {
    ...finding,
    path: map(finding.path),
    repair: repair && {
      ...repair,
      changes: repair.changes.map((change) => ({ ...change, path: map(change.path) })),
    },
    related: related?.map((other) => (other.place ? other : { ...other, path: map(other.path) })),
  };
}

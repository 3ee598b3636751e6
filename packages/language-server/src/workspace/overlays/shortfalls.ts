import { quoteSome } from '@yurt-toolkit/core/model';
import { briefly, type Outcome } from '@yurt-toolkit/workspace/repository';

/** Why a file is checked less than it could be. */
export interface Shortfall {
  /** Set if no edit to the repository can remove the cause. */
  readonly lastingCause?: string | undefined;
  readonly message: string;
}

/** The server's own reasons not to run kustomize. */
export const refusals = {
  untrusted: 'the workspace is not trusted',
  outside: 'only what is inside a workspace folder is built',
} as const;

/** One for each cause. */
export function shortfallsAmong(outcomes: readonly Outcome[]): Shortfall[] {
  const byCause = new Map<string, { names: string[]; isLasting: boolean }>();
  for (const { overlay, obstacle, failure } of outcomes) {
    const cause = failure === undefined ? obstacle : `kustomize fails (${briefly(failure)})`;
    if (cause === undefined) continue;
    const isLasting = failure === undefined && !overlay.node.obstacles.includes(cause);
    const group = byCause.get(cause) ?? { names: [], isLasting };
    byCause.set(cause, group);
    group.names.push(overlay.name);
  }
  return [...byCause].map(([cause, { names, isLasting }]) => ({
    lastingCause: isLasting ? cause : undefined,
    message:
      `Did not build ${quoteSome(names)}, since ${cause}. Files that need a build are checked ` +
      `only for field names, types and indentation.${adviceFor(cause)}`,
  }));
}

function adviceFor(cause: string): string {
  if (cause === refusals.untrusted) return ' Trust the workspace to let kustomize run.';
  if (cause === refusals.outside) return " Open the repository's top folder.";
  return cause.endsWith('on PATH') ? ' Install it, and restart the editor.' : '';
}

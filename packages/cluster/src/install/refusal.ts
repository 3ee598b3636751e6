import { ClusterError } from '../errors/errors.js';

const longestList = 10;

/** An operation that is refused for a reason of its own, rather than by the server. */
export function refusal(message: string): ClusterError {
  return new ClusterError('invalid', message);
}

/** Indented lines to follow a message, cut short if there are many. */
export function listed(lines: readonly string[]): string {
  const shown = lines.slice(0, longestList);
  if (lines.length > longestList) shown.push(`and ${lines.length - longestList} more`);
  return shown.map((line) => `\n  ${line}`).join('');
}

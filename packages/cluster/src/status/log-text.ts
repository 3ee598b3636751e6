import { StringDecoder } from 'node:string_decoder';
import { sanitizeLines } from '@yurt-toolkit/core/model';
import { ApiError, type ClusterError, hasProblem } from '../errors/errors.js';

/** Past this, a line that has no end yet is given in pieces. */
const longestLine = 1 << 20;

/** The whole lines of a log, as many at a time as have come. */
export async function* linesOf(bytes: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  const decoder = new StringDecoder();
  let unfinished = '';
  for await (const chunk of bytes) {
    const lines = (unfinished + decoder.write(chunk)).split('\n');
    unfinished = (lines.at(-1)?.length ?? 0) > longestLine ? '' : (lines.pop() ?? '');
    yield lines;
  }
  unfinished += decoder.end();
  if (unfinished !== '') yield [unfinished];
}

/** A log is a stranger's text. Its tabs stay, its colours go, and other controls are spelt out. */
export function inertLine(line: string): string {
  // eslint-disable-next-line no-control-regex -- colours start with the escape character
  const plain = line.replaceAll(/\u001b\[[\d;]*m|\r$/g, '');
  return plain.split('\t').map(sanitizeLines).join('\t');
}

/** The usual advice is about the API server, which has only passed this request on to a node. */
export function explainLogFailure(error: ClusterError, isOffline = false): string {
  if (!hasProblem(error, 'server', 'timeout')) return error.message;
  if (isOffline) return 'Try again when its node is back, or read the log on the node.';
  const said = error instanceof ApiError ? `: ${error.status.message}` : ' in time';
  return `Its node did not answer the API server${said}. A node behind NAT is reached through OpenYurt's Raven, so check that too.`;
}

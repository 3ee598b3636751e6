import {
  deepEqual,
  type Fix,
  groupBy,
  type Path,
  quote,
  type Span,
  type TextFinding,
} from '../../model/index.js';
import { firstLine, lineEnd } from '../syntax/lines.js';
import { MemberEditor } from '../edit/members.js';
import { type CollectionNode, isCollection, type Member, type TreeNode } from '../syntax/nodes.js';
import type { ParsedText } from '../syntax/parser.js';
import { valueOf } from '../syntax/values.js';
import { styleOf } from '../edit/style.js';

interface Repeat {
  readonly path: Path;
  readonly parent: CollectionNode;
  readonly earlier: Member;
  readonly later: Member;
}

/** Each repair looks through its map, so their number is bounded. The rest follow next time. */
const mostRepairs = 100;

/** The findings for keys that a map names more than once. */
export function repeatedKeys(parsed: ParsedText): TextFinding[] {
  const { text } = parsed;
  const editor = new MemberEditor(text, styleOf(parsed));
  const repeats: Repeat[] = [];
  collect(parsed.root, [], repeats);
  const keySpan = (member: Member): Span => firstLine(text, member.key ?? member);

  // Resources that run together repeat every key, for one reason.
  const joined = joinedResources(repeats);
  const joinedMaps = new Set(joined.map(({ parent }) => parent));
  const separators = joined.map(({ path, earlier, later }): TextFinding => ({
    rule: 'missing-separator',
    path,
    message: `Another resource seems to start here, and kubectl lets its keys replace those above. Add ${path.length === 1 ? 'a line with "---"' : 'a list dash'} before it.`,
    span: keySpan(later),
    related: [{ message: 'The resource that is lost.', span: keySpan(earlier) }],
  }));

  const removal = ({ parent, earlier, later }: Repeat): Fix | undefined => {
    const hasMore = /[#&]/.test(text.slice(later.start, lineEnd(text, later.end)));
    if (hasMore || parent.members.some(({ merges }) => merges)) return undefined;
    if (!deepEqual(valueOf(earlier.value), valueOf(later.value))) return undefined;
    return { title: 'Remove the repeated key', edits: editor.remove({ parent, member: later }) };
  };
  const duplicates = repeats
    .filter(({ parent }) => !joinedMaps.has(parent))
    .map((repeat, index): TextFinding => {
      const { path, earlier, later } = repeat;
      const fix = index < mostRepairs ? removal(repeat) : undefined;
      const startsItem = typeof path.at(-2) === 'number' && earlier === repeat.parent.members[0];
      const advice = startsItem && !fix ? ', or add a dash if a new item starts here' : '';
      return {
        rule: 'duplicate-key',
        path,
        message: `${quote(later.step)} is set twice in this map, and kubectl keeps only the last. Remove one${advice}.`,
        span: keySpan(later),
        related: [{ message: 'The value that is overridden.', span: keySpan(earlier) }],
        ...(fix && { fix }),
      };
    });
  return [...separators, ...duplicates];
}

function collect(node: TreeNode, path: Path, repeats: Repeat[]): void {
  if (!isCollection(node)) return;
  const seen = new Map<string | number, Member>();
  for (const member of node.members) {
    const here = member.merges ? path : [...path, member.step];
    const earlier = member.merges ? undefined : seen.get(member.step);
    if (earlier !== undefined) repeats.push({ path: here, parent: node, earlier, later: member });
    seen.set(member.step, member);
    collect(member.value, here, repeats);
  }
}

/** Where a further resource starts, in maps that repeat two of the keys that every resource has. */
function joinedResources(repeats: readonly Repeat[]): Repeat[] {
  const byMap = groupBy(repeats, ({ parent }) => [parent]);
  return [...byMap.values()].flatMap((inMap) => {
    const steps = new Set(inMap.map(({ later }) => later.step));
    if (['apiVersion', 'kind', 'metadata'].filter((key) => steps.has(key)).length < 2) return [];
    const opening = inMap.find(({ later }) => later.step === 'apiVersion' || later.step === 'kind');
    return inMap.filter(({ later }) => later.step === opening?.later.step);
  });
}

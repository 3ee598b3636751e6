import { readEverydayYaml } from '../read/everyday.js';
import { Cursor } from '../read/everyday-cursor.js';
import type { CollectionNode, Member, ScalarNode, TreeNode } from './nodes.js';

const quoteStyles = new Map<string | undefined, ScalarNode['style']>([
  ['"', 'double'],
  ["'", 'single'],
]);

/** The tree of a text that `readEverydayYaml` takes, found without the full parser. */
export function everydayTree(text: string): TreeNode | undefined {
  return readEverydayYaml(text) && new EverydayBuilder(text).block();
}

/** The text is known to be well formed. */
class EverydayBuilder {
  private readonly cursor: Cursor;

  constructor(private readonly text: string) {
    this.cursor = new Cursor(text);
  }

  block(): CollectionNode {
    const { cursor } = this;
    const { column, at: start } = cursor;
    const isList = cursor.isAtDash();
    const members: Member[] = [];
    while (cursor.column === column && cursor.isAtDash() === isList) {
      members.push(isList ? this.item(members.length) : this.entry());
    }
    return collection(isList ? 'list' : 'map', false, members, start, members.at(-1)?.end ?? start);
  }

  private entry(): Member {
    const { cursor } = this;
    const { column, at: start } = cursor;
    const step = cursor.key() ?? '';
    const indicator = cursor.at - 1;
    let value: TreeNode;
    if (!cursor.endLine()) value = this.inline();
    else if (cursor.column > column || (cursor.column === column && cursor.isAtDash())) {
      value = this.block();
    } else value = scalar('plain', '', null, indicator + 1, indicator + 1);
    const key = scalar('plain', step, step, start, indicator);
    return { step, start, end: value.end, key, merges: false, indicator, value };
  }

  private item(step: number): Member {
    const { cursor } = this;
    const start = cursor.at;
    cursor.passDash();
    const value = cursor.isAtKey() ? this.block() : this.inline();
    return { step, start, end: value.end, merges: false, indicator: start, value };
  }

  private inline(): TreeNode {
    const { cursor } = this;
    let node: TreeNode;
    if (cursor.pass('[')) node = this.bracketed('list', ']');
    else node = cursor.pass('{') ? this.bracketed('map', '}') : this.scalar(false);
    cursor.endLine();
    return node;
  }

  private bracketed(kind: CollectionNode['kind'], closer: string): CollectionNode {
    const { cursor } = this;
    const start = cursor.at - 1;
    const members: Member[] = [];
    while (!cursor.pass(closer)) {
      const comma = cursor.pass(',') ? cursor.at - 1 : undefined;
      const value = this.scalar(true);
      const step = members.length;
      members.push({ step, start: value.start, end: value.end, merges: false, comma, value });
    }
    return collection(kind, true, members, start, cursor.at);
  }

  private scalar(isInBrackets: boolean): ScalarNode {
    const { cursor, text } = this;
    cursor.skipSpaces();
    const start = cursor.at;
    const value = cursor.scalar(isInBrackets) ?? null;
    const style = quoteStyles.get(text[start]) ?? 'plain';
    const content = style === 'plain' ? text.slice(start, cursor.at) : String(value);
    return scalar(style, content, value, start, cursor.at);
  }
}

function scalar(
  style: ScalarNode['style'],
  text: string,
  value: ScalarNode['value'],
  start: number,
  end: number,
): ScalarNode {
  return { start, outerStart: start, tagged: false, kind: 'scalar', style, text, value, end };
}

function collection(
  kind: CollectionNode['kind'],
  flow: boolean,
  members: readonly Member[],
  start: number,
  end: number,
): CollectionNode {
  return { start, outerStart: start, tagged: false, kind, flow, members, end };
}

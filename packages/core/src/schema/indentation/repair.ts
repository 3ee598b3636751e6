import type { TextEdit, TextFinding } from '../../model/index.js';
import { applyEdits, offsetMapper, readDocument } from '../../yaml/index.js';
import { describeMove } from './describe.js';
import { editsOfMove } from './edits.js';
import { judge } from './judge.js';
import { movedLine } from './moves.js';
import { hasUnfinishedKey, outline } from './outline.js';
import { Reader } from './reader.js';
import { resourceSchema } from './schema.js';
import { tryMoves } from './search.js';
import { isBrokenKey } from './strays.js';

export interface RepairedText {
  /** The document as its author meant it, with every line at the same number. */
  readonly text: string;
  /** One for each mistake, with offsets into the original. */
  readonly findings: TextFinding[];
  readonly originalOffset: (offset: number) => number;
}

/** The lines that may be read in trials, which bounds the time that a hopeless document takes. */
const trialBudget = 100_000;

/**
 * Finds the slips of indentation and of list dashes in an OpenYurt document. At each fault it tries
 * the moves nearby, and keeps the one after which the lines best fit the schema.
 * `ofKubernetes` takes in Kubernetes' own kinds.
 */
export function repairIndentation(text: string, ofKubernetes = false): RepairedText | undefined {
  const lines = ofKubernetes || text.includes('openyurt.io/') ? outline(text) : undefined;
  const schema = lines && resourceSchema(lines, 0);
  if (lines === undefined || schema === undefined) return undefined;
  if (!ofKubernetes && !schema.definition && schema.shape.name !== 'List') return undefined;
  if (hasUnfinishedKey(lines)) return undefined;
  const reader = new Reader(lines);
  const effortLimit = trialBudget + 4 * lines.length;
  const findings: TextFinding[] = [];
  const edits: TextEdit[][] = [];
  let earliest = 0;
  let isGuess: boolean = false;

  for (let index = 0; index <= lines.length; index++) {
    const symptoms = reader.symptomsAt(index);
    if (symptoms.length === 0) continue;
    const search = tryMoves(reader, index, earliest, effortLimit);
    if (search === undefined) break;
    const line = lines[index];
    const verdict =
      line && isBrokenKey(line) ? undefined : judge(reader, index, search.trials, search.horizon);
    const head = verdict && lines[verdict.trial.move.first];
    if (verdict === undefined || head === undefined) {
      // Text where a key belongs is also the cause of a syntax error on the next line.
      const effects = line && line.key === undefined ? reader.symptomsAt(index + 1) : [];
      if ([...symptoms, ...effects].some(({ kind }) => kind === 'syntax')) return undefined;
      continue;
    }
    const { move } = verdict.trial;
    const moved = lines.slice(move.first, move.last + 1).map((one) => movedLine(one, head, move));
    const moveEdits = editsOfMove(text, moved, move.shift);
    // A move that only makes room for a guess just above it is a guess too.
    isGuess = !verdict.certain || (isGuess && move.first === earliest);
    findings.push(describeMove({ ...verdict, certain: !isGuess }, head, lines, moveEdits));
    edits.push(moveEdits);
    reader.replace(move.first, moved);
    earliest = move.last + 1;
  }

  if (findings.length === 0) return undefined;
  const repaired = applyEdits(text, edits.flat());
  if (readDocument(repaired).value === undefined) return undefined;
  return { text: repaired, findings, originalOffset: offsetMapper(edits.flat()) };
}

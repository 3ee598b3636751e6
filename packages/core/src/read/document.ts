import { parseEvents, YAMLException } from 'js-yaml';
import type { TextFinding } from '../model/finding.js';
import type { Json } from '../model/json.js';
import { limits } from '../model/limits.js';
import { checkSize, tooDeep } from './limits.js';
import { Refusal, textFault } from './refusal.js';
import { ValueBuilder } from './values.js';

export interface Reading {
  /** Undefined after a syntax error, and null for an empty document. */
  readonly value: Json | undefined;
  readonly findings: TextFinding[];
}

/** Reads one document of `splitDocuments` as kubectl does. Throws `LimitError`. */
export function readDocument(text: string): Reading {
  checkSize(text);
  try {
    const events = parseEvents(text, { maxDepth: limits.nestingDepth + 2 });
    return { value: new ValueBuilder(text, events).build(), findings: [] };
  } catch (error) {
    if (error instanceof Refusal) {
      return { value: undefined, findings: [textFault(error.message, error.span)] };
    }
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.includes('maxDepth')) throw tooDeep();
    const start = error.mark?.position ?? 0;
    const message = 'This is not valid YAML. Check the indentation, quotes and colons here.';
    return { value: undefined, findings: [textFault(message, { start, end: start + 1 })] };
  }
}

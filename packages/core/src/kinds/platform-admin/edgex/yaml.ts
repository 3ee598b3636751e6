import { LimitError } from '../../../model/index.js';
import { readDocument, splitDocuments } from '../../../yaml/index.js';
import { Malformed, Unparsable } from './parts.js';

/** The value of a text that holds one YAML document, or null if it holds none. Throws `Malformed`. */
export function readYaml(text: string): unknown {
  try {
    const values = splitDocuments('', text).map((document) => {
      const { value, findings } = readDocument(document.text);
      const [fault] = findings;
      if (value !== undefined && !findings.some(({ rule }) => rule === 'ignored-text'))
        return value;
      const line = text.slice(0, document.offset + (fault?.span.start ?? 0)).split('\n').length;
      const Fault = value === undefined ? Unparsable : Malformed;
      throw new Fault([], `Line ${line}: ${fault?.message ?? 'It is not YAML.'}`);
    });
    const [first = null, second] = values.filter((value) => value !== null);
    if (second !== undefined) throw new Malformed([], 'It holds two documents. Remove the "---".');
    return first;
  } catch (error) {
    throw error instanceof LimitError ? new Malformed([], error.message) : error;
  }
}

import { createReadStream } from 'node:fs';
import type { Source } from '@yurt-toolkit/core/engine';
import { UserError } from '@yurt-toolkit/core/model';
import {
  type DecodedText,
  displayPath,
  encodeLike,
  type FoundFile,
  type ProjectSettings,
  readTextFile,
  readTextStream,
  rewriteTextFile,
} from '@yurt-toolkit/workspace';
import { printWarning, showProgress } from '../terminal/index.js';

export interface InputSource extends Source {
  /** Replaces the text, atomically. Throws `UserError` if that would be unsafe. */
  write(before: string, after: string): void;
}

export async function openFile(found: FoundFile, settings: ProjectSettings): Promise<InputSource> {
  const file = displayPath(found.path);
  const streamed = found.isStream && (await readTextStream(createReadStream(found.path), file));
  let hasWarned = false;
  return {
    file,
    // A pipe, such as the shell's <(...), lives in no project of its own.
    settings: streamed ? settings.forFolder('.') : settings.forFile(found.path),
    read() {
      showProgress(() => `Reading ${file}`);
      const decoded = streamed || readTextFile(found.path, file);
      if (decoded.lossy && !hasWarned) warnOfLoss(file, decoded);
      hasWarned = true;
      return decoded.text;
    },
    write: (before, after) => rewriteTextFile(found.path, before, after),
  };
}

/** Standard input, which is rewritten in memory for the command to print. */
export class StandardInput implements InputSource {
  static readonly label = '<stdin>';
  readonly file = StandardInput.label;
  private text: string;

  private constructor(
    private readonly original: DecodedText,
    readonly settings: Source['settings'],
  ) {
    this.text = original.text;
  }

  static async open(settings: ProjectSettings): Promise<StandardInput> {
    if (process.stdin.readableEnded) {
      throw new UserError(
        'Standard input can be read only once. Save one of the inputs to a file.',
      );
    }
    const decoded = await readTextStream(process.stdin, StandardInput.label);
    if (decoded.lossy) warnOfLoss(StandardInput.label, decoded);
    return new StandardInput(decoded, settings.forFolder('.'));
  }

  read(): string {
    return this.text;
  }

  write(_before: string, after: string): void {
    this.text = after;
  }

  /** The present text, in the encoding that it arrived in. */
  bytes(): Buffer {
    return encodeLike(this.original, this.text, this.file);
  }
}

function warnOfLoss(file: string, { encoding }: DecodedText): void {
  printWarning(
    `${file} is not valid ${encoding.toUpperCase()}. As in kubectl, each invalid byte is read as "\ufffd". Save it as UTF-8.`,
  );
}

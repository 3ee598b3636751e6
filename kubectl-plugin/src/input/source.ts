import { createReadStream } from 'node:fs';
import type { Source } from '@yurt-toolkit/core/engine';
import { UserError } from '@yurt-toolkit/core/model';
import { ProjectFile, type ProjectSettings } from '@yurt-toolkit/workspace';
import {
  absolutePath,
  type DecodedText,
  displayPath,
  encodeLike,
  type FoundFile,
  readTextFile,
  readTextStream,
} from '@yurt-toolkit/workspace/disk';
import { countFile } from '../cli/compiler.js';
import { printWarning, showProgress } from '../terminal/index.js';

/** How much more text may stay in memory between the model's reading of a file and its check. */
let charactersToKeep = 2 ** 24;

export async function openFile(found: FoundFile, settings: ProjectSettings): Promise<ProjectFile> {
  countFile();
  const [path, file] = [absolutePath(found.path), displayPath(found.path)];
  const streamed = found.isStream && (await readTextStream(createReadStream(found.path), file));
  let hasWarned = false;
  return new KeptFile(path, {
    file,
    // A pipe, such as the shell's <(...), lives in no project of its own.
    settings: streamed ? settings.forFolder(absolutePath('.')) : settings.forFile(path),
    read() {
      showProgress(() => `Reading ${file}`);
      const decoded = streamed || readTextFile(found.path, file);
      if (decoded.lossy && !hasWarned) warnOfLoss(file, decoded);
      hasWarned = true;
      return decoded.text;
    },
  });
}

/** Read only once, unless the input is so large that memory matters more. */
class KeptFile extends ProjectFile {
  private kept: string | undefined;

  override read(): string {
    if (this.kept !== undefined) return this.kept;
    const text = super.read();
    charactersToKeep -= text.length;
    if (charactersToKeep > 0) this.kept = text;
    return text;
  }

  override forget(): void {
    this.kept = undefined;
    super.forget();
  }
}

/** Standard input, which is rewritten in memory for the command to print. */
export class StandardInput extends ProjectFile {
  static readonly label = '<stdin>';
  private text: string;

  private constructor(
    private readonly original: DecodedText,
    settings: Source['settings'],
  ) {
    const file = StandardInput.label;
    super(absolutePath(file), { file, settings, read: () => this.text });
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
    return new StandardInput(decoded, settings.forFolder(absolutePath('.')));
  }

  write(after: string): void {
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

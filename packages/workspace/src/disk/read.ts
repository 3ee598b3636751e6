import { readFileSync, statSync } from 'node:fs';
import { LimitError, limits, UserError } from '@yurt-toolkit/core/model';
import { type DecodedText, decodeText } from './encoding.js';
import { fileError } from './file-errors.js';
import { displayPath } from './paths.js';

/** Reads a regular file. A pipe has no size to check beforehand: use `readTextStream`. */
export function readTextFile(path: string, name: string = displayPath(path)): DecodedText {
  try {
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isDirectory()) {
      throw new UserError(`Cannot read ${name}: it is a pipe or a device. Replace it with a file.`);
    }
    checkSize(stats.size, name);
    return decodeText(readFileSync(path), name);
  } catch (error) {
    throw fileError('read', path, error);
  }
}

export async function readTextStream(
  stream: AsyncIterable<Buffer>,
  name: string,
): Promise<DecodedText> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      checkSize(size, name);
      chunks.push(chunk);
    }
  } catch (error) {
    throw fileError('read', name, error);
  }
  return decodeText(Buffer.concat(chunks), name);
}

function checkSize(bytes: number, name: string): void {
  if (bytes <= limits.fileBytes) return;
  throw new LimitError(
    `Cannot read ${name}: it is larger than the limit of ${limits.fileBytes / 2 ** 20} MiB. Split it into smaller files.`,
  );
}

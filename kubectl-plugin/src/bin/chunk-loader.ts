import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

interface Chunk {
  readonly script: Script;
  readonly module: { exports: unknown };
}

type Require = (specifier: string) => unknown;
type ChunkFunction = (module: Chunk['module'], require: Require, file: string) => void;

/**
 * Loads the plugin's chunks along with their bytecode, which the build has saved. Compiling would
 * otherwise take most of a short run, and Node 20 has no such cache of its own. V8 ignores bytecode
 * from any other version of itself, and then compiles as usual.
 */
export class ChunkLoader {
  private readonly chunks = new Map<string, Chunk>();

  constructor(private readonly requireBuiltIn: Require) {}

  load(file: string): unknown {
    return (this.chunks.get(file) ?? this.evaluate(file)).module.exports;
  }

  /** Saves all that has been compiled so far. */
  saveBytecode(): void {
    for (const [file, { script }] of this.chunks) {
      writeFileSync(bytecodeFile(file), script.createCachedData());
    }
  }

  private evaluate(file: string): Chunk {
    const bytecode = bytecodeFile(file);
    const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
    const script = new Script(readFileSync(file, 'utf8'), { filename: file, cachedData });
    const chunk = { script, module: { exports: {} } };
    this.chunks.set(file, chunk);
    const require: Require = (specifier) =>
      specifier.startsWith('.')
        ? this.load(join(dirname(file), specifier))
        : this.requireBuiltIn(specifier);
    (script.runInThisContext() as ChunkFunction)(chunk.module, require, file);
    return chunk;
  }
}

function bytecodeFile(file: string): string {
  return `${file}.bytecode`;
}

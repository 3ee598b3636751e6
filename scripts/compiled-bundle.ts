import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

type Main = (require: NodeJS.Require, file: string, module: object) => void;

/**
 * A bundled program with the bytecode that the build has saved. Compiling would otherwise take most
 * of a short run, and Node 20 has no such cache of its own. V8 ignores bytecode from any other
 * version of itself, and then compiles as usual.
 */
export class CompiledBundle {
  private readonly script: Script;
  private readonly bytecodeFile: string;

  constructor(private readonly file: string) {
    this.bytecodeFile = `${file}.bytecode`;
    const cachedData = existsSync(this.bytecodeFile) ? readFileSync(this.bytecodeFile) : undefined;
    // The build leaves only ASCII in it, which this reads quickest.
    const code = `(function (require, __filename, module) {${readFileSync(file, 'latin1')}\n})`;
    this.script = new Script(code, { filename: file, cachedData });
  }

  run(require: NodeJS.Require): void {
    (this.script.runInThisContext() as Main)(require, this.file, {});
  }

  /** Saves all that has been compiled so far. */
  saveBytecode(): void {
    writeFileSync(this.bytecodeFile, this.script.createCachedData());
  }
}

import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

type Main = (require: (name: string) => object, file: string, module: object) => void;
export type ReadFile = (file: string) => Buffer;

/**
 * A bundled program with the bytecode that the build has saved. Compiling would otherwise take most
 * of a short run, and Node 20 has no such cache of its own. V8 ignores bytecode from any other
 * version of itself or from other flags, and then compiles as usual.
 */
export class CompiledBundle {
  private readonly script: Script;

  constructor(
    private readonly file: string,
    read: ReadFile = readFileSync,
    cachedData?: Buffer,
  ) {
    this.script = new Script(asFunction(read(file)), { filename: file, cachedData });
  }

  static withSavedBytecode(file: string, read: ReadFile): CompiledBundle {
    return new CompiledBundle(file, read, read(`${file}.bytecode`));
  }

  run(): void {
    (this.script.runInThisContext() as Main)(requireBuiltIn, this.file, {});
  }

  /** Saves all that has been compiled so far. */
  saveBytecode(): void {
    writeFileSync(`${this.file}.bytecode`, this.script.createCachedData());
  }
}

/** Node maps the stack traces of evaluated code to the sources, but not those of a `Script`. */
export function runWithSourceMap(file: string, read: ReadFile): void {
  process.setSourceMapsEnabled(true);
  const map = read(`${file}.map`).toString('base64');
  const code = [
    asFunction(read(file)),
    `//# sourceURL=${pathToFileURL(file).href}`,
    `//# sourceMappingURL=data:application/json;base64,${map}`,
  ];
  (globalThis.eval(code.join('\n')) as Main)(requireBuiltIn, file, {});
}

/**
 * All else is in the bundle. A library may still try for an optional package, at which the single
 * executable's own `require` would print a warning.
 */
function requireBuiltIn(name: string): object {
  const found = process.getBuiltinModule(name);
  if (!found) throw new Error(`The bundle does not hold "${name}".`);
  return found;
}

function asFunction(bundle: Buffer): string {
  // The build leaves only ASCII in it, which this reads quickest.
  return `(function (require, __filename, module) {${bundle.toString('latin1')}\n})`;
}

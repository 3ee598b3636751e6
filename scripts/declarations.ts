// Writes dist/types/: the declarations that the package's exports reach, and no others.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ts from 'typescript';
import { exports as publicEntries } from '../package.json';
import { compilerOptions } from '../tsconfig.json';

const output = 'dist/types';
const entries = Object.values(publicEntries).flatMap((entry) =>
  typeof entry === 'string' ? [] : [resolve(relative(output, entry.types).replace(/d\.ts$/, 'ts'))],
);
const options: ts.CompilerOptions = {
  ...ts.convertCompilerOptionsFromJson(compilerOptions, '.').options,
  noEmit: false,
  incremental: false,
  declaration: true,
  emitDeclarationOnly: true,
  // `npm run typecheck` checks; here it would only slow every install.
  noCheck: true,
};
// A workspace is found through node_modules, and declared only if its files are named as roots.
const discovery = ts.createProgram(entries, options);
const sources = discovery.getSourceFiles().filter((file) => !file.isDeclarationFile);
const program = ts.createProgram(
  sources.map((file) => file.fileName),
  options,
  undefined,
  discovery,
);

rmSync(output, { recursive: true, force: true });
const reached = new Set(entries);
for (const file of reached) {
  const target = join(output, relative('.', file)).replace(/ts$/, 'd.ts');
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, withRelativeImports(declarationsOf(file), file));
}

function declarationsOf(file: string): string {
  const written: string[] = [];
  const { diagnostics } = program.emit(program.getSourceFile(file), (_, text) =>
    written.push(text),
  );
  const reasons = diagnostics.map(({ messageText }) =>
    ts.flattenDiagnosticMessageText(messageText, '\n'),
  );
  if (written.length !== 1) throw new Error(`Cannot declare ${file}: ${reasons.join('\n')}`);
  return written.join('');
}

/** Workspaces are not published, so their names mean nothing to a user's compiler. */
function withRelativeImports(declarations: string, file: string): string {
  let text = declarations;
  for (const { fileName: specifier, pos } of ts.preProcessFile(text).importedFiles.toReversed()) {
    if (specifier.startsWith('node:')) continue;
    const imported = sourceOf(specifier, file);
    reached.add(imported);
    const path = relative(dirname(file), imported).replaceAll(sep, '/').replace(/ts$/, 'js');
    const dotted = path.startsWith('.') ? path : `./${path}`;
    text = text.slice(0, pos) + text.slice(pos).replace(specifier, dotted);
  }
  return text;
}

function sourceOf(specifier: string, importer: string): string {
  const { resolvedModule } = ts.resolveModuleName(specifier, importer, options, ts.sys);
  if (resolvedModule?.extension !== '.ts') {
    throw new Error(
      `${importer} puts "${specifier}" into the public types, and users will not have it installed.`,
    );
  }
  return resolve(resolvedModule.resolvedFileName);
}

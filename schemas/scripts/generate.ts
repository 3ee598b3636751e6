// Writes schemas/src/generated/ from the shapes, unless nothing that it depends on has changed.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const workspace = fileURLToPath(new URL('..', import.meta.url));
const output = join(workspace, 'src', 'generated');
const digestFile = join(output, 'inputs.sha256');

// Loaded on demand, so that a run with nothing to do ends at once. The others import the first.
const generators: Record<string, () => Promise<string>> = {
  'kubernetes.ts': async () => (await import('./generate/kubernetes.js')).kubernetesSource(),
  'types.ts': async () => (await import('./generate/types.js')).typesSource(),
  'descriptions.ts': async () => (await import('./generate/descriptions.js')).descriptionsSource(),
  'validators.js': async () => (await import('./generate/validators.js')).validatorsSource(),
  'validators.d.ts': async () => (await import('./generate/validators.js')).validatorDeclarations(),
};

function digestOfInputs(): string {
  const files = ['src', 'scripts', 'kubernetes']
    .flatMap((folder) =>
      readdirSync(join(workspace, folder), { recursive: true, withFileTypes: true }),
    )
    .filter((entry) => entry.isFile() && entry.parentPath !== output)
    .map((entry) => join(entry.parentPath, entry.name));
  const hash = createHash('sha256');
  for (const file of [...files.sort(), join(workspace, '..', 'package-lock.json')]) {
    hash.update(readFileSync(file));
  }
  return hash.digest('hex');
}

function isCurrent(digest: string): boolean {
  const files = [digestFile, ...Object.keys(generators).map((name) => join(output, name))];
  return files.every((file) => existsSync(file)) && readFileSync(digestFile, 'utf8') === digest;
}

const digest = digestOfInputs();
if (!isCurrent(digest)) {
  mkdirSync(output, { recursive: true });
  for (const [name, generate] of Object.entries(generators)) {
    const notice = '// Written by `npm run generate`. Edit the shapes in schemas/src instead.\n';
    writeFileSync(join(output, name), notice + (await generate()));
  }
  writeFileSync(digestFile, digest);
}

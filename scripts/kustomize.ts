// Writes the kustomize component that the package ships, and the example's copy of it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { componentFiles } from '../schemas/scripts/kustomize/component.js';

const files = Object.entries(componentFiles());

for (const folder of ['kustomize', 'examples/gitops/components/openyurt']) {
  for (const [name, text] of files) {
    const file = new URL(`../${folder}/${name}`, import.meta.url);
    if (!process.argv.includes('--check')) {
      mkdirSync(new URL('.', file), { recursive: true });
      writeFileSync(file, text);
    } else if (readFileSync(file, 'utf8') !== text) {
      console.error(`${folder}/${name} differs from the schemas. Run "npm run kustomize".`);
      process.exitCode = 1;
    }
  }
}

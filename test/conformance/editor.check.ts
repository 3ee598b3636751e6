import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, onTestFinished, test } from 'vitest';
import { folderWith, projectRoot } from '../harness/plugin.js';
import { agreement } from '../language-server/agreement.js';
import { Editor } from '../language-server/editor.js';
import { pathWithTools } from '../language-server/gitops.js';

const cases = join(projectRoot, '..', 'shared', 'cases', 'repositories');

describe('the editor reports what validate -R does', () => {
  test.each(readdirSync(cases))('%s', async (name) => {
    const paths = readdirSync(join(cases, name), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    const files = Object.fromEntries(
      paths.map((path) => [relative(join(cases, name), path), readFileSync(path, 'utf8')]),
    );
    const folder = folderWith(files);
    execFileSync('git', ['init', '-q'], { cwd: folder });
    execFileSync('git', ['add', '-Af', '.'], { cwd: folder });
    const editor = new Editor(folder, undefined, { ...process.env, PATH: pathWithTools() });
    onTestFinished(() => editor.stop());
    await editor.initialize({ initializationOptions: { trusted: true } });
    await agreement(editor, files);
  });
});

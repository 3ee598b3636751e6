import { expect } from 'vitest';
import { yurt } from '../harness/plugin.js';
import type { Editor } from './editor.js';
import { asPlugin } from './fixtures.js';
import { pathWithTools } from './gitops.js';

const lineOf = ({ file, line, column, endLine, endColumn, severity, rule, message }) =>
  `${file}:${line}:${column}-${endLine}:${endColumn} ${severity} ${rule} ${message}`;

/**
 * Expects the editor to report what `validate -R` does: first with the files as they are, and
 * then with every manifest open. Gives the findings as `file rule`.
 */
export async function agreement(
  editor: Editor,
  files: Record<string, string>,
  PATH = pathWithTools(),
  without = '',
) {
  const { stdout } = await yurt(['validate', '-R', '-o', 'json', '.'], {
    cwd: editor.folder,
    env: { PATH },
  });
  const diagnostics = JSON.parse(stdout).diagnostics.filter(({ rule }) => rule !== without);
  const shown = async () => {
    await editor.checked();
    // The plugin prints a second cause under its finding, and not as one more.
    return editor
      .problems()
      .flatMap(([file, found]) =>
        found.filter(({ data }) => !data?.secondCause).map((one) => ({ file, ...asPlugin(one) })),
      )
      .map(lineOf)
      .sort();
  };
  expect(await shown(), 'before the files are opened').toEqual(diagnostics.map(lineOf).sort());
  const names = Object.keys(files).filter((name) => /\.(ya?ml|json)$/.test(name));
  await Promise.all(names.map((name) => editor.show(name)));
  expect(await shown(), 'with the files open').toEqual(diagnostics.map(lineOf).sort());
  expect(editor.messages('window/logMessage')).toEqual([]);
  return diagnostics.map(({ file, rule }) => `${file} ${rule}`).sort();
}

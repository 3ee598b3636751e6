import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, it } from 'vitest';
import { packagedFiles } from '../extension/src/packaged-files.js';
import { files } from '../package.json';

const root = join(import.meta.dirname, '..');
const manual = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
const pages = [
  'README.md',
  'CHANGELOG.md',
  'extension/README.md',
  'schemas/README.md',
  ...manual.map((name) => `docs/${name}`),
];

function proseOf(page: string): string {
  return readFileSync(join(root, page), 'utf8').replaceAll(/^ *```.*?^ *```/gms, '');
}

/** As GitHub makes them of the headings. */
function anchorsOf(page: string): string[] {
  return Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading!
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

const links = pages.flatMap((page) =>
  Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g), ([, path, anchor]) => ({
    page,
    target: path ? posix.join(posix.dirname(page), path) : page,
    anchor: anchor!,
  })),
);

it('links only to files and headings that exist', () => {
  const anchors = new Map(pages.map((page) => [page, anchorsOf(page)]));
  const broken = links.filter(({ target, anchor }) =>
    anchor ? !anchors.get(target)?.includes(anchor) : !existsSync(join(root, target)),
  );
  expect(links).toContainEqual({ page: 'README.md', target: 'docs/rules.md', anchor: '' });
  expect(broken).toEqual([]);
});

it.each([
  // npm always adds these two.
  ['npm package', ['README.md', 'LICENSE', ...files]],
  ['VSIX', packagedFiles.manual],
])('has every linked file in the %s', (_, packed) => {
  const isPacked = (path: string) => packed.some((entry) => `${path}/`.startsWith(`${entry}/`));
  expect(links.filter(({ page, target }) => isPacked(page) && !isPacked(target))).toEqual([]);
});

it("links to no file from the extension's page, which VS Code shows outside its folder", () => {
  const own = links.filter(({ page }) => page === 'extension/README.md');
  expect(own.filter(({ target }) => !target.startsWith('extension/images/'))).toEqual([]);
});

it('leads from the README to every page', () => {
  const listed = links.filter(({ page }) => page === 'README.md').map(({ target }) => target);
  expect(manual.filter((name) => !listed.includes(`docs/${name}`))).toEqual([]);
});

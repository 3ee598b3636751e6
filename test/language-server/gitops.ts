import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, relative, sep } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { folderWith, projectRoot } from '../harness/plugin.js';
import { findHelm, findKustomize } from '../harness/tools.js';
import { Editor } from './editor.js';

/** Builds are real, and the machine may be busy. */
export const soon = <T>(read: () => T) => expect.poll(read, { timeout: 30_000 });

const example = join(projectRoot, 'examples', 'gitops');

/** By file: a whole text, or pairs of what to replace in the example and with what. */
export type Changes = Record<string, string | [string | RegExp, string][]>;

export function changed(text: string, ...pairs: [string | RegExp, string][]): string {
  return pairs.reduce((before, [old, next]) => {
    const after = before.replace(old, () => next);
    expect(after, `"${String(old)}" is in the text`).not.toBe(before);
    return after;
  }, text);
}

/** The files of examples/gitops, as a repository of its own. */
export function exampleWith(changes: Changes = {}): Record<string, string> {
  const files: Record<string, string> = { '.git/HEAD': '' };
  for (const entry of readdirSync(example, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile())
      files[relative(example, path).replaceAll(sep, '/')] = readFileSync(path, 'utf8');
  }
  for (const [name, change] of Object.entries(changes)) {
    files[name] = typeof change === 'string' ? change : changed(files[name], ...change);
  }
  return files;
}

export function pathWithTools(): string {
  const tools = [findKustomize(), findHelm()].flatMap((tool) => (tool ? dirname(tool) : []));
  return [...tools, process.env.PATH].join(delimiter);
}

/** An editor on the files that ends with the test. By default it trusts them. */
export async function editorOn(
  files: Record<string, string>,
  { options = { trusted: true } as object, PATH = pathWithTools(), root = '' } = {},
): Promise<Editor> {
  const editor = new Editor(join(folderWith(files), root), undefined, { ...process.env, PATH });
  onTestFinished(() => editor.stop());
  await editor.initialize({ initializationOptions: options });
  await editor.indexed();
  return editor;
}

/** A PATH on which kustomize, kubectl and helm note their process id, and then run `script`. */
export function watchedTools(script: string) {
  const folder = folderWith();
  const log = join(folder, 'log');
  for (const name of ['kustomize', 'kubectl', 'helm']) {
    const text = `#!/bin/sh\necho $$ >> "${log}"\n${script}\n`;
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  }
  const runs = () =>
    existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean).map(Number) : [];
  return { PATH: `${folder}${delimiter}${process.env.PATH}`, runs };
}

/** The position of the first character of `word`, plus one. */
export function positionOf(text: string, word: string) {
  const lines = text.slice(0, text.indexOf(word) + 1).split('\n');
  return { line: lines.length - 1, character: lines.at(-1)!.length };
}

import fs, { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { rewriteTextFiles } from './write.js';

const rename = fs.renameSync;

/** Rewrites two files, while the renames with the given numbers fail. */
function rewriteFailing(...failing: number[]) {
  const folder = mkdtempSync(join(tmpdir(), 'yurt-write-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const rewrites = ['a', 'b'].map((name) => ({
    path: join(folder, name),
    before: `old ${name}`,
    after: `new ${name}`,
  }));
  for (const { path, before } of rewrites) writeFileSync(path, before);
  let calls = 0;
  // No real folder can be made to fail between two renames.
  const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (failing.includes(++calls)) throw Object.assign(new Error('busy'), { code: 'EBUSY' });
    rename(from, to);
  });
  syncBuiltinESMExports();
  let message = '';
  try {
    rewriteTextFiles(rewrites);
  } catch (error) {
    message = error.message;
  }
  spy.mockRestore();
  syncBuiltinESMExports();
  return {
    message,
    texts: readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8')),
  };
}

describe('rewriting several files', () => {
  it('replaces all, and leaves nothing behind', () => {
    expect(rewriteFailing()).toEqual({ message: '', texts: ['new a', 'new b'] });
  });

  it('puts the first back when the second cannot be replaced', () => {
    expect(rewriteFailing(2)).toEqual({
      message: expect.stringMatching(/^Cannot write .*b: /),
      texts: ['old a', 'old b'],
    });
  });

  it('keeps and names the old text when that fails too', () => {
    expect(rewriteFailing(2, 3)).toEqual({
      message: expect.stringMatching(/move .*\.tmp to .*a\.$/),
      texts: ['old a', 'new a', 'old b'],
    });
  });
});

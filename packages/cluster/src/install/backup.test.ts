import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { limits } from '@yurt-toolkit/core/model';
import { expect, it, onTestFinished } from 'vitest';
import { Backup } from './backup.js';

it('divides a backup that would be too large to read back, and finds every part again', () => {
  const folder = mkdtempSync(join(tmpdir(), 'yurt-backup-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const objects = Array.from({ length: 70 }, (_, n) => ({
    apiVersion: 'apps.openyurt.io/v1beta1',
    kind: 'NodePool',
    metadata: { name: `p${n}`, uid: `u${n}`, resourceVersion: '1' },
    spec: { annotations: { a: 'b'.repeat(2 ** 20) } },
  })) as unknown as LiveObject[];

  const path = join(folder, 'backup.json');
  const files = new Backup(path).add({ crds: [], objects });

  for (const file of files) expect(statSync(file).size).toBeLessThan(limits.fileBytes);
  const reopened = new Backup(path);
  expect(reopened.files).toEqual(files);
  expect(objects.filter((object) => reopened.lacks(object)).length).toBe(0);
});

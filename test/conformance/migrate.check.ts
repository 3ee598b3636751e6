import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { migrated, problems } from '@yurt-toolkit/core/testing';
import { describe, expect, it } from 'vitest';
import { Session, succeeded } from '../cluster/session.js';
import { lacksCluster } from '../harness/binaries.js';
import { projectRoot } from '../harness/plugin.js';

const shared = '../shared/third-party';
const read = (file: string) =>
  readFileSync(join(projectRoot, shared, 'docs-examples', file), 'utf8');
const examples = JSON.parse(read('cases.json')).map((example) => {
  const text = read(example.file);
  const { after, diagnostics } = migrated(text, '1.7', { openyurt: example.openyurt });
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  return { ...example, text, after, errors: errors.map(({ rule }) => rule) };
});
const accepted = examples.filter(({ errors }) => errors.length === 0);

describe("migrate and the examples in OpenYurt's documentation", () => {
  it('refuses no valid one', () => {
    const valid = examples.filter((example) => example.expect === 'valid');
    expect(valid.length).toBeGreaterThan(20);
    expect(valid.filter(({ errors }) => errors.length > 0).map(({ file }) => file)).toEqual([]);
  });

  it.each(accepted)('makes $file valid for 1.7, once and for all', ({ after }) => {
    const found = problems(after, { openyurt: '1.7' });
    expect(found.filter((problem) => problem.includes('error'))).toEqual([]);
    expect(problems(after).filter((problem) => problem.includes('outdated-version'))).toEqual([]);
    expect(migrated(after, '1.7').after).toBe(after);
  });
});

describe.skipIf(lacksCluster())('migrated examples and the CRDs of OpenYurt 1.7', () => {
  const session = new Session();

  it('are all accepted under strict validation', async () => {
    succeeded(await session.yurt(`install -f ${shared}/crds/1.7`));
    const changed = accepted.filter(({ text, after }) => after !== text);
    expect(changed.length).toBeGreaterThan(20);
    const namespaces = changed.flatMap(({ after }) =>
      [...after.matchAll(/^ {2}namespace: (\S+)/gm)].map(([, name]) => name),
    );
    for (const name of new Set(namespaces))
      await session.cluster.kubectl(['create', 'namespace', name]);
    for (const { after } of changed)
      await session.kubectl('create --dry-run=server --validate=strict', after);
  }, 300_000);
});

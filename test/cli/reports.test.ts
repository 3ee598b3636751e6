import { describe, expect, test } from 'vitest';
import { folderWith, yurt } from '../harness/plugin.js';
import { configMap, doubtfulPool, misspeltPool, pool, validateJson } from './manifests.js';

const escape = '\u001b';

test('the examples have no finding', async () => {
  const { status, summary } = await validateJson(['-R', 'examples', '--strict']);
  expect(status).toBe(0);
  expect(summary.resources).toBeGreaterThan(3);
});

test('warnings fail only a strict run', async () => {
  expect((await yurt(['validate', '-'], { input: doubtfulPool })).status).toBe(0);
  expect((await yurt(['validate', '-', '--strict'], { input: doubtfulPool })).status).toBe(1);
});

describe('text', () => {
  test('shows the place, the line, the repair and a summary', async () => {
    const cwd = folderWith({ 'a.yaml': `${misspeltPool()}---\n${configMap}` });
    const { status, stdout } = await yurt(['validate', 'a.yaml'], { cwd });
    expect(status).toBe(1);
    expect(stdout.split('\n')).toEqual([
      expect.stringMatching(/^a\.yaml:6:3: error: .*"type".* \[unknown-field\]$/),
      '   6 |   tpye: Edge',
      '     |   ^^^^',
      '     = --fix: Rename to "type"',
      '',
      'Checked 2 resources in 1 file: 1 error. --fix can repair 1.',
      'To learn about a rule, run "kubectl yurt explain unknown-field".',
      '',
    ]);
  });

  test('names related places', async () => {
    const cwd = folderWith({ 'a.yaml': pool(), 'b.yaml': pool() });
    expect((await yurt(['validate', '.'], { cwd })).stdout).toContain('     = a.yaml:1:1: ');
  });

  test.each([
    [{}, false],
    [{ CI: 'true' }, false],
    [{ FORCE_COLOR: '1' }, true],
    [{ FORCE_COLOR: '1', NO_COLOR: '1' }, false],
  ])('off a terminal, colour with %j is %s', async (env, coloured) => {
    const { stdout } = await yurt(['validate', '-'], { input: misspeltPool(), env });
    expect(stdout.includes(`${escape}[31m`)).toBe(coloured);
  });

  test('hides advice unless asked, where JSON always has it', async () => {
    const cwd = folderWith({
      '.yurt.yaml': 'rules: {unknown-field: info}',
      'a.yaml': misspeltPool(),
    });
    expect((await yurt(['validate', '.'], { cwd })).stdout).not.toContain('info:');
    expect((await yurt(['validate', '.', '--show-info'], { cwd })).stdout).toContain('6:3: info:');
    const { diagnostics } = await validateJson(['.'], { cwd });
    expect(diagnostics).toMatchObject([{ severity: 'info', fixable: false }]);
  });
});

test.each(['text', 'json', 'sarif', 'github', 'junit'])(
  '%s lets no control character through, and shows nothing of a Secret',
  async (format) => {
    const secret = 'kind: Secret\nstringData:\n  password: "hunter2\n  pin: hunter2: x\n';
    const hostile = `${pool()}  "\\e[2J\\u202e\\x9b": 1 # \u202e\n`;
    const input = `${hostile}---\n${secret}---\nkind: Secret\ndata:\n  a: *hunter2\n---\nkind: Secret\ndata:\n  a: @hunter2\n---\n# ${escape}[2J\n`;
    const { status, stdout, stderr } = await yurt(['validate', '-', '-o', format], { input });
    expect(status).toBe(1);
    expect(stdout).toContain('u202e');
    for (const unwanted of [escape, '\u202e', '\u009b', 'hunter2']) {
      expect(stdout + stderr).not.toContain(unwanted);
    }
  },
);

test('json has the fixed shape', async () => {
  const cwd = folderWith({ 'a/b.yaml': `${misspeltPool()}---\n${configMap}`, 'c.yaml': pool('c') });
  const { stdout } = await validateJson(['-R', '.'], { cwd });
  expect(JSON.parse(stdout)).toEqual({
    diagnostics: [
      {
        file: 'a/b.yaml',
        line: 6,
        column: 3,
        endLine: 6,
        endColumn: 7,
        severity: 'error',
        rule: 'unknown-field',
        path: 'spec.tpye',
        message: expect.stringContaining('"type"'),
        fixable: true,
      },
    ],
    summary: { files: 2, resources: 3, skipped: 0, errors: 1, warnings: 0 },
  });
});

describe('for CI', () => {
  const report = async (format: string, ...flags: string[]) => {
    const cwd = folderWith({
      'a, 100% & b.yaml': misspeltPool(),
      'clean.yaml': pool('clean'),
      'doubtful.yaml': doubtfulPool,
      'markup.yaml': `${pool('markup')}  "<b>[x](y)%0A{0}": 1\n`,
    });
    return (await yurt(['validate', '.', 'gone.yaml', '-o', format, ...flags], { cwd })).stdout;
  };

  test('sarif', async () => {
    const { version, runs } = JSON.parse(await report('sarif'));
    const [{ results, tool, invocations }] = runs;
    const region = { startLine: 6, startColumn: 3, endLine: 6, endColumn: 7 };
    const artifactLocation = { uri: 'a%2C%20100%25%20%26%20b.yaml' };
    const replacements = [{ deletedRegion: region, insertedContent: { text: 'type' } }];
    expect(version).toBe('2.1.0');
    expect(results).toMatchObject([
      {
        ruleId: 'unknown-field',
        level: 'error',
        locations: [{ physicalLocation: { artifactLocation, region } }],
        fixes: [{ artifactChanges: [{ artifactLocation, replacements }] }],
      },
      { ruleId: 'duplicate-key', level: 'warning' },
      { message: { text: expect.stringContaining('<b>\\[x\\](y)%0A{{0}}') } },
    ]);
    expect(tool.driver.rules).toMatchObject([{ id: 'unknown-field' }, { id: 'duplicate-key' }]);
    expect(invocations).toMatchObject([{ executionSuccessful: false }]);
  });

  test('github', async () => {
    expect((await report('github')).split('\n').slice(0, 4)).toEqual([
      expect.stringContaining(
        '::error file=a%2C 100%25 & b.yaml,line=6,endLine=6,col=3,endColumn=7,title=unknown-field::',
      ),
      expect.stringMatching(/^::warning file=doubtful\.yaml,/),
      expect.stringContaining('<b>[x](y)%250A{0}'),
      expect.stringMatching(/^::error::Cannot read gone\.yaml/),
    ]);
  });

  test('junit', async () => {
    const suites = (xml: string) => xml.match(/(?<=<testsuite ).*(?=>)/g);
    const xml = await report('junit');
    expect(suites(xml)).toEqual([
      'name="a, 100% &#38; b.yaml" failures="1" errors="0" tests="1"',
      'name="clean.yaml" failures="0" errors="0" tests="1"',
      'name="doubtful.yaml" failures="0" errors="0" tests="1"',
      'name="markup.yaml" failures="1" errors="0" tests="1"',
      'name="input" failures="0" errors="1" tests="1"',
    ]);
    expect(xml).toContain('&#34;&#60;b&#62;[x](y)');
    expect(suites(await report('junit', '--strict'))![2]).toContain('failures="1"');
  });
});

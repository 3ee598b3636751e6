import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../harness/plugin.js';
import { findKustomize } from '../harness/tools.js';
import { flux } from '../kustomize/deployer-cases/files.js';
import { base, canary, lacksKustomize, memory, production } from '../kustomize/repository.js';
import { agreement } from './agreement.js';
import { Editor } from './editor.js';
import { appSet, pool } from './fixtures.js';
import {
  changed,
  type Changes,
  editorOn,
  exampleWith,
  positionOf,
  soon,
  watchedTools,
} from './gitops.js';

const lacksShell = process.platform === 'win32';
const tooLittleMemory: Changes[string] = [['256Mi', '32Mi']];
const daemon = `apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppDaemon
metadata: {name: web}
spec:
  nodepoolSelector: {}
  selector: {matchLabels: {app: web}}
  workloadTemplate:
    deploymentTemplate:
      metadata: {labels: {app: web}}
      spec:
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: nginx}]}
`;

async function actionsAt(editor: Editor, name: string, line: number) {
  const at = { line, character: 0 };
  return editor.ask('codeAction', name, {
    range: { start: at, end: at },
    context: { diagnostics: [] },
  });
}

const lensesOf = async (editor: Editor, name: string) =>
  (await editor.ask('codeLens', name)).map(({ command }) => command.title);

describe.skipIf(lacksKustomize())('a base with two overlays', () => {
  test('shows no values of an overlay while a half-typed line stops its build', async () => {
    const files = exampleWith();
    const editor = await editorOn(files);
    await editor.show(base);
    const ask = async (method: string) => {
      await editor.checked();
      return editor.request(method, { uri: editor.uri(base) });
    };
    const stops = (names: string) => [expect.stringContaining(`stops the build of ${names}. The`)];

    await editor.show(canary, changed(files[canary], ['op: add', 'op: ad']));
    const notes = stops('"overlays/production"');
    expect(await ask('yurt/render')).toMatchObject({ yaml: '', notes, isInterrupted: true });
    expect(await ask('yurt/fleet')).toMatchObject({
      tables: [{ overlay: 'overlays/staging' }],
      notes,
      isInterrupted: false,
    });

    await editor.show('base/service.yaml', changed(files['base/service.yaml'], ['spec:', 'spec']));
    expect(await ask('yurt/fleet')).toEqual({
      tables: [],
      notes: stops('"overlays/production" and "overlays/staging"'),
      isInterrupted: true,
    });
  });

  test('turns a Deployment into a set only for pools that both have', async () => {
    const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: cache}
spec:
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec: {containers: [{name: redis, image: "redis:7.2"}]}
`;
    const editor = await editorOn(exampleWith({ 'base/service.yaml': deployment }));
    await editor.show('base/service.yaml');
    await editor.checked();
    expect(await actionsAt(editor, 'base/service.yaml', 1)).toMatchObject([
      { title: 'Turn into a YurtAppSet for "flagship"' },
      { title: 'Turn into a YurtAppSet for every pool' },
    ]);
  });
});

describe.skipIf(lacksKustomize())('a set in its namespace', () => {
  const quota = (pods: number) =>
    `apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: pods, namespace: shop}\nspec: {hard: {pods: ${pods}}}\n`;
  const set = (metadata: string, container = '') => `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {${metadata}}
spec:
  pools: [east, west]
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, image: nginx${container}}]
`;

  test('meets what its overlay generates, and what another folder lends', async () => {
    const env = ', env: [{name: A, valueFrom: {configMapKeyRef: {name: site, key: b}}}]';
    const files = {
      'infra/quota.yaml': quota(1),
      'infra/kustomization.yaml': 'resources: [quota.yaml]\n',
      'apps/web.yaml': set('name: web', env),
      'apps/kustomization.yaml': `namespace: shop
resources: [web.yaml]
generatorOptions: {disableNameSuffixHash: true}
configMapGenerator: [{name: site, literals: [a=1]}]
`,
    };
    expect(await agreement(await editorOn(files), files)).toEqual([
      'apps/web.yaml missing-key',
      'apps/web.yaml quota-exceeded',
    ]);
  });

  test('is judged again when a quota or another set is edited', async () => {
    const editor = await editorOn({
      'infra/quota.yaml': quota(4),
      'apps/a.yaml': set('name: a, namespace: shop'),
      'apps/b.yaml': '',
    });
    expect(await editor.show('apps/a.yaml')).toEqual([]);
    await editor.show('apps/b.yaml', set('name: b, namespace: shop'));
    await soon(() => editor.rules('apps/a.yaml')).toEqual(['quota-blocks-surge']);
    await editor.show('infra/quota.yaml', quota(3));
    await soon(() => editor.rules('apps/a.yaml')).toEqual(['quota-exceeded']);
  });
});

describe.skipIf(lacksKustomize())('agreement with validate -R', () => {
  test.each<[string, Changes, string[]]>([
    ['the example', {}, []],
    [
      'what kustomize does without the component',
      { 'base/kustomization.yaml': [[/components:\n.*\n/, '']] },
      [
        `${base} renamed-reference`,
        `${production} labels-miss-pods`,
        `${memory} missing-field`,
        `${memory} patch-replaces-list`,
        'overlays/staging/kustomization.yaml labels-miss-pods',
      ],
    ],
    [
      'mistakes in a base, in patches and in a kustomization',
      {
        [base]: [['containerPort: 8080', 'containerPort: 80800']],
        [memory]: [
          ...tooLittleMemory,
          ['resources:', 'imagePullPolcy: Never\n                  resources:'],
        ],
        [canary]: [['turin', 'lab']],
        'overlays/broken/kustomization.yaml': 'resources: [../../base, absent.yaml]\n',
      },
      [
        `${base} out-of-range`,
        `${base} request-above-limit`,
        'overlays/broken/kustomization.yaml build-fails',
        `${canary} missing-nodepool`,
        `${memory} unknown-field`,
      ],
    ],
    [
      'variables, annotations, templates and environments',
      {
        '.yurt.yaml': [
          'ignore: [inventory/]',
          'variables: ["N"]',
          'environments:',
          '  - {paths: [overlays/staging], openyurtVersion: "1.4"}',
          '  - {paths: [apps/eu.yaml], nodepools: [inventory/eu.yaml]}',
        ].join('\n'),
        'inventory/eu.yaml': pool('lyon'),
        'apps/eu.yaml': appSet('pools: [lyon, turin, "${POOL}"]').replace(
          'replicas: 2',
          'replicas: ${N}',
        ),
        'apps/quiet.yaml': appSet('pools: [a]\n  pols: []').replace(
          'name: web',
          'name: quiet\n  annotations: {yurt-toolkit/ignore: unknown-field}',
        ),
        'charts/price-display/templates/plain.yaml': pool('a').replace('type:', 'tpye:'),
      },
      [
        'apps/eu.yaml missing-nodepool',
        `${base} version-not-served`,
        ...Array(2).fill('overlays/staging/pools.yaml version-not-served'),
      ],
    ],
  ])('%s', async (_, changes, expected) => {
    const files = exampleWith(changes);
    expect(await agreement(await editorOn(files), files)).toEqual(expected);
  });

  test('what Git ignores deploys nothing, until it is opened', async () => {
    const files = {
      '.gitignore': 'out/\n',
      'apps/web.yaml': appSet('pools: [a]', '    workloadTweaks:\n'),
    };
    const editor = await editorOn({ ...files, 'out/sync.yaml': flux() });
    execFileSync('git', ['init', '-q'], { cwd: editor.folder });
    await editor.watched('.gitignore', 1);
    expect(await agreement(editor, files)).toEqual([]);
    await editor.show('out/sync.yaml');
    await soon(() => editor.rules('apps/web.yaml')).toEqual(['null-field']);
  });

  test("a Flux object's patches, with no kustomization on disk", async () => {
    const files = {
      '.git/HEAD': '',
      'apps/web.yaml': appSet('pools: [a]').replace('image: nginx:1.27', 'image: ""'),
      'clusters/eu/apps.yaml': `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps}
spec:
  path: ./apps
  patches:
    - target: {kind: YurtAppSet}
      patch: |
        - op: add
          path: /spec/workload/workloadTemplate/deploymentTemplate/spec/template/spec/containers/0/image
          value: nginx:1.27
        - {op: add, path: /spec/revisionHistoryLimit, value: many}
`,
    };
    expect(await agreement(await editorOn(files), files)).toEqual([
      'clusters/eu/apps.yaml wrong-type',
    ]);

    // Also in the first moment, before the server has read the other files.
    const starting = new Editor(folderWith(files));
    onTestFinished(() => starting.stop());
    await starting.initialize({ initializationOptions: { trusted: true } });
    expect(await starting.show('apps/web.yaml')).toEqual([]);
  });

  test('the pools of a kustomization serve plain files as it builds them', async () => {
    const files = {
      '.git/HEAD': '',
      'pools/kustomization.yaml': 'resources: [a.yaml]\nlabels: [{pairs: {site: shop}}]\n',
      'pools/a.yaml': pool('a'),
      'apps/web.yaml': appSet('nodepoolSelector: {matchLabels: {site: shop}}\n  pools: [b]'),
    };
    const editor = await editorOn(files);
    await editor.show('apps/web.yaml');
    await soon(() => editor.rules('apps/web.yaml')).toContain('missing-nodepool');
    await agreement(editor, files);

    const distrustful = await editorOn(files, { options: {} });
    await distrustful.show('pools/a.yaml');
    const selecting = appSet('nodepoolSelector: {matchLabels: {site: shop}}');
    expect(await distrustful.show('apps/web.yaml', selecting)).toEqual([]);
  });
});

test('overriders in a folder of their own, and a framework in another file, agree too', async () => {
  const files = {
    'sets/web.yaml': daemon,
    'overriders/web.yaml': `apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppOverrider
metadata: {name: web}
subject: {apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppDaemon, name: web}
entries: [{pools: ['*'], items: [{image: {containerName: wbe, imageClaim: nginx}}]}]
`,
    'iot/admin.yaml': `apiVersion: iot.openyurt.io/v1beta1
kind: PlatformAdmin
metadata: {name: edgex}
spec: {version: napa, nodepools: [a]}
`,
    'iot/framework.yaml': `apiVersion: v1
kind: ConfigMap
metadata: {name: platformadmin-framework}
data: {framework: 'components: ['}
`,
  };
  expect(await agreement(await editorOn(files), files)).toEqual(
    expect.arrayContaining([
      'iot/admin.yaml malformed-edgex-parts',
      'overriders/web.yaml unknown-container',
    ]),
  );
});

describe.skipIf(lacksKustomize())('a trusted workspace', () => {
  test('findings follow unsaved and saved edits to any file of the build', async () => {
    const files = exampleWith();
    const editor = await editorOn(files);
    const messages = (name: string) => editor.diagnostics(name)!.map(({ message }) => message);
    const pools = 'overlays/production/pools.yaml';
    const withoutTurin = changed(files[pools], ['turin', 'milan']);
    await editor.show(canary);
    await editor.show(pools, withoutTurin);
    await soon(() => messages(canary)).toEqual([expect.stringContaining('"overlays/production"')]);

    await editor.show(production, changed(files[production], [/ {2}- path: canary[^]*/, '']));
    await soon(() => messages(canary)).toEqual([]);
    await editor.close(production);
    await editor.close(pools);

    writeFileSync(join(editor.folder, pools), withoutTurin);
    await editor.watched(pools, 2);
    await soon(() => editor.rules(canary)).toEqual(['missing-nodepool']);
  });

  test('quick fixes and "Ignore" edit the file that set the value', async () => {
    const files = exampleWith({
      [base]: [['readinessProbe', 'readinesProbe']],
      [canary]: [['turin', 'porto']],
    });
    const editor = await editorOn(files);
    const apply = async (name: string, title: RegExp) => {
      await editor.show(name);
      await soon(() => editor.rules(name)).toHaveLength(1);
      const actions = await actionsAt(editor, name, editor.diagnostics(name)![0].range.start.line);
      const { edit } = actions.find((action) => title.test(action.title));
      const text = editor.edited(name, edit.changes[editor.uri(name)]);
      await editor.show(name, text);
      return text;
    };
    expect(await apply(base, /readinessProbe/)).toBe(exampleWith()[base]);
    expect(await apply(canary, /^Ignore/)).toContain('# yurt-ignore: missing-nodepool');
    await editor.checked();
    expect([editor.rules(base), editor.rules(canary)]).toEqual([[], []]);
  });

  test('a base can be migrated, unless a patch would be left behind', async () => {
    const titles = async (kustomization: string) => {
      const editor = await editorOn({
        '.git/HEAD': '',
        'web.yaml': daemon,
        'kustomization.yaml': kustomization,
      });
      await editor.show('web.yaml');
      await soon(() => editor.rules('web.yaml')).toContain('outdated-version');
      const { line } = editor
        .diagnostics('web.yaml')!
        .find(({ code }) => code === 'outdated-version')!.range.start;
      return (await actionsAt(editor, 'web.yaml', line)).map(({ title }) => title).join();
    };
    const patch =
      '- {op: add, path: /spec/workloadTemplate/deploymentTemplate/spec/replicas, value: 3}';
    expect(await titles('resources: [web.yaml]')).toContain('Migrate');
    expect(
      await titles(
        `resources: [web.yaml]\npatches: [{target: {kind: YurtAppDaemon}, patch: "${patch}"}]`,
      ),
    ).not.toContain('Migrate');
  });

  test("lenses, previews, suggestions and navigation use the file's own overlays", async () => {
    const files = exampleWith();
    const editor = await editorOn(files, {
      options: { trusted: true, commands: ['yurt.preview'] },
    });
    await editor.show(base);
    await soon(() => lensesOf(editor, base)).toEqual([
      'overlays/production: 3 pools, 5 replicas',
      'overlays/staging: 2 pools, 4 replicas',
    ]);
    const [, staging] = await editor.ask('codeLens', base);
    const preview = await editor.request('yurt/render', staging.command.arguments[0]);
    expect(preview).toMatchObject({
      pools: ['flagship', 'lab'],
      yaml: expect.stringContaining('2.5.0-rc.1'),
    });

    await editor.show(memory);
    const patched = await editor.request('yurt/render', { uri: editor.uri(memory), pool: 'turin' });
    expect(patched.yaml).toMatch(/checkout:2\.4\.1[^]*memory: 256Mi/);

    const position = await editor.point(memory, `${files[memory]}  pools:\n    - |`);
    const { items } = await editor.ask('completion', memory, { position });
    expect(items.map(({ label }) => label)).toEqual(['flagship', 'ghent', 'turin']);
    const named = await editor.point(memory, `${files[memory]}  pools:\n    - flag|ship`);
    expect(await editor.ask('definition', memory, { position: named })).toMatchObject([
      { uri: editor.uri('overlays/production/pools.yaml') },
    ]);
    const hover = await editor.ask('hover', memory, {
      position: positionOf(files[memory], 'limits'),
    });
    expect(hover.contents.value).toContain('**limits**');
  });
});

test('a patch is completed from what it patches, and rename reaches it, even without trust', async () => {
  const files = exampleWith();
  const editor = await editorOn(files, { options: {} });
  const suggestions = async (name: string, ...pair: [string, string]) => {
    const position = await editor.point(name, changed(files[name], pair));
    return (await editor.ask('completion', name, { position })).items.map(({ label }) => label);
  };
  expect(await suggestions(memory, 'name: web', 'name: |')).toEqual(['web']);
  expect(await suggestions(canary, 'name: web', 'name: |')).toEqual(['web']);
  expect(await suggestions(canary, 'turin', '|')).toEqual(['flagship', 'ghent', 'turin']);
  expect(await suggestions(canary, 'tweaks:\n', 'tweaks:\n      |\n')).toContain('replicas');
  await editor.show(canary);
  const hover = await editor.ask('hover', canary, {
    position: positionOf(files[canary], 'targetImage'),
  });
  expect(hover.contents.value).toContain('**targetImage**');
  await editor.close(canary);

  const pools = 'overlays/production/pools.yaml';
  await editor.show(pools);
  const rename = () =>
    editor.ask('rename', pools, { position: positionOf(files[pools], 'turin'), newName: 'milan' });
  expect(Object.keys((await rename()).changes)).toEqual([editor.uri(pools), editor.uri(canary)]);
  await editor.show(production, `${files[production]}  - {patch: '[]', target: {name: turin}}\n`);
  await expect(rename()).rejects.toThrow('"production/kustomization.yaml" also names "turin"');
});

test("an overlay's name cannot put a link in a message", async () => {
  const files = { '[a](b)/kustomization.yaml': 'resources: [a.yaml]', '[a](b)/a.yaml': pool('a') };
  const editor = await editorOn(files, { options: {} });
  await editor.show('[a](b)/a.yaml');
  expect(editor.messages('window/showMessage')).toMatchObject([
    { message: expect.stringContaining('"[a] (b)"') },
  ]);
});

describe.skipIf(lacksKustomize() || lacksShell)('running kustomize', () => {
  const planted = { [memory]: tooLittleMemory, [base]: [['ports:', 'prots:']] } satisfies Changes;
  const notesOf = async (editor: Editor) =>
    (await editor.request('yurt/target', { uri: editor.uri(base) })).notes;

  test('nothing runs without trust, which no setting gives', async () => {
    const files = exampleWith(planted);
    const tools = watchedTools(`exec "${findKustomize()}" "$@"`);
    const editor = await editorOn(files, { PATH: tools.PATH, options: {} });
    editor.settings.yurt = { trusted: true, rules: {} };
    await editor.notify('workspace/didChangeConfiguration', { settings: editor.settings });
    const found = await agreement(editor, files, folderWith(), 'not-built');
    expect(found).toEqual([`${base} unknown-field`]);
    await editor.show(base, `# Unsaved.\n${files[base]}`);
    await editor.request('yurt/render', { uri: editor.uri(base) });
    expect(await lensesOf(editor, base)).toContain(
      'overlays/staging (not built): 2 pools, 4 replicas',
    );
    expect(await notesOf(editor)).toEqual([expect.stringContaining('not trusted')]);
    expect(editor.messages('window/showMessage')).toMatchObject([
      { type: 3, message: expect.stringContaining('not trusted') },
    ]);
    expect(tools.runs()).toEqual([]);

    await (await editorOn(files, { PATH: tools.PATH })).show(base);
    await soon(tools.runs).toHaveLength(2);
  });

  test('trust in a folder does not reach the overlays outside it', async () => {
    const tools = watchedTools('exit 1');
    const editor = await editorOn(exampleWith(), { PATH: tools.PATH, root: 'base' });
    expect(await editor.show('checkout.yaml')).toEqual([]);
    expect(editor.messages('window/showMessage')).toMatchObject([
      { message: expect.stringContaining('inside a workspace folder') },
    ]);
    expect(tools.runs()).toEqual([]);
  });

  test('without kustomize, it says so and agrees with the plugin', async () => {
    const [files, PATH] = [exampleWith(planted), folderWith()];
    const editor = await editorOn(files, { PATH });
    expect(await agreement(editor, files, PATH)).toEqual([
      `${base} unknown-field`,
      `${production} not-built`,
      'overlays/staging/kustomization.yaml not-built',
    ]);
    await soon(() => notesOf(editor)).toEqual([expect.stringContaining('on PATH')]);
  });

  test('a build that hangs holds up no file, and ends once it is stale', async () => {
    const files = exampleWith({
      'plain.yaml': pool('a'),
      '.yurt.yaml': 'ignore: [overlays/staging/, clusters/staging/]',
    });
    const tools = watchedTools('exec sleep 50');
    const editor = await editorOn(files, { PATH: tools.PATH });
    const isAlive = (id: number) => {
      try {
        return process.kill(id, 0);
      } catch {
        return false;
      }
    };
    expect(await editor.show(memory)).toEqual([]);
    await soon(tools.runs).toHaveLength(1);
    expect(await editor.show('plain.yaml', pool('a').replace('type', 'tpye'))).toHaveLength(1);
    expect(tools.runs().map(isAlive)).toEqual([true]);

    for (const key of ['l', 'li', 'lim'])
      void editor.show(memory, files[memory].replace('limits', key));
    expect(await editor.show(memory, files[memory].replace('limits', 'limit'))).toMatchObject([
      { code: 'unknown-field' },
    ]);
    // On a slow machine, each key can start a build of its own.
    await soon(() => tools.runs().map(isAlive).join()).toMatch(/^(false,)+true$/);
    await editor.request('shutdown');
    await soon(() => tools.runs().filter(isAlive)).toEqual([]);
  });
});

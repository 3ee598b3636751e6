import { describe, expect, test } from 'vitest';
import { filesOf, readRuleFixtures } from '../../scripts/rule-fixtures.js';
import { ofDeployers } from '../kustomize/deployer-cases/index.js';
import { ofNamespaces } from '../kustomize/namespace-cases.js';
import { lacksKustomize } from '../kustomize/repository.js';
import { agreement } from './agreement.js';
import { editorOn } from './gitops.js';

/** Each in a folder of its own, so that one run of the plugin and one server take them all. */
function sideBySide(repositories: Record<string, string>[]): Record<string, string> {
  return Object.fromEntries(
    repositories.flatMap((files, index) =>
      Object.entries({ '.git/HEAD': '', ...files }).map(([name, text]) => [
        `${index}/${name}`,
        text,
      ]),
    ),
  );
}

describe.skipIf(lacksKustomize())('the editor reports what validate -R does', () => {
  test("for every rule's example", async () => {
    const repositories = Object.values(readRuleFixtures()).map(
      ({ wrong, openyurt, kubernetes }) => {
        const files = [...filesOf(wrong)].map(([name, { text }]) => [name, text]);
        return {
          '.yurt.yaml': JSON.stringify({
            openyurtVersion: openyurt,
            kubernetesVersion: kubernetes,
          }),
          ...(files.length > 0 ? Object.fromEntries(files) : { 'example.yaml': wrong }),
        };
      },
    );
    const files = sideBySide(repositories);
    const found = await agreement(await editorOn(files), files);
    const rules = new Set(found.map((one) => one.split(' ')[1]));
    expect(rules.size).toBeGreaterThan(repositories.length * 0.75);
  });

  test('for the repositories of every deployer', async () => {
    const cases = [...ofDeployers, ...ofNamespaces];
    const files = sideBySide(cases.map(([, own]) => own));
    const found = await agreement(await editorOn(files), files);
    expect(found.length).toBeGreaterThan(cases.length / 3);
  });
});

import { catalogueSections } from '@yurt-toolkit/core/engine';
import type { CatalogueEntry, CatalogueSection, RuleFixture } from '@yurt-toolkit/core/model';
import { readRuleFixtures } from './rule-fixtures.js';

const introduction = `# Rules

<!-- Generated from the catalogues in packages/core/src and packages/core/fixtures by "npm run docs". -->

A rule has the same id, words and position in the plugin, the editor and the webhook.
\`kubectl yurt explain RULE\` prints its entry. You can [change its severity](configuration.md), or
[silence it in one place](checking.md#silence-a-finding). A severity may differ by target, where one
release refuses what another accepts.

- An **error** means that the resource cannot run. The API server or a webhook refuses it, or refuses
  its workloads, pods or claims. Or the controller can never act on it, or would crash. An unknown
  field is an error too.
- A **warning** means that the resource is accepted, but almost surely does not do what you meant.
  For example, the scheduler or the kubelet would refuse its pods, or the controller misreads it. A
  crash is only a warning under the target \`auto\`, since the release is not known.
- **Info** is advice, or a fault of the target that only a later edit would meet.
`;

/** The text of `docs/rules.md`. */
export function rulesPage(): string {
  const fixtures = readRuleFixtures();
  const sections = Object.entries<CatalogueSection>(catalogueSections).map(([heading, section]) => {
    const rules = Object.entries(section);
    const rows = rules.map(
      ([id, { severity, summary }]) => `| [${id}](#${id}) | ${severity} | ${cell(summary)} |`,
    );
    return {
      index: [`**${heading}**\n`, '| Rule | Severity | Summary |', '| --- | --- | --- |', ...rows],
      body: [`## ${heading}\n`, ...rules.map(([id, entry]) => ruleEntry(id, entry, fixtures[id]))],
    };
  });
  return [
    introduction,
    ...sections.flatMap(({ index }) => [...index, '']),
    ...sections.flatMap(({ body }) => body),
  ].join('\n');
}

function cell(text: string): string {
  return text.replaceAll('|', '\\|');
}

function ruleEntry(id: string, entry: CatalogueEntry, fixture: RuleFixture | undefined): string {
  if (fixture === undefined) throw new Error(`Add packages/core/fixtures/${id}.diff.`);
  const where = `line${fixture.lines.length > 1 ? 's' : ''} ${fixture.lines.join(', ')}`;
  return [
    `### ${id}\n`,
    `**${entry.severity}.** ${entry.summary} ${entry.explanation}\n`,
    `<details><summary>Example${circumstances(fixture)}</summary>\n`,
    `Wrong${fixture.update ? ', as an update of the right one' : ''} (${where}):\n`,
    `\`\`\`yaml\n${fixture.wrong}\`\`\`\n`,
    'Right:\n',
    `\`\`\`yaml\n${fixture.right}\`\`\`\n`,
    '</details>\n',
  ].join('\n');
}

function circumstances({ openyurt, kubernetes, cluster, migrate }: RuleFixture): string {
  const parts = [
    openyurt && `OpenYurt ${openyurt}`,
    kubernetes && `Kubernetes ${kubernetes}`,
    cluster && 'against a cluster',
    migrate && `migrated to ${migrate}`,
  ].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}

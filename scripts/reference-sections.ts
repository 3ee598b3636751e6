// The parts of the manual that the code knows.
import { readFileSync } from 'node:fs';
import { limits } from '@yurt-toolkit/core/model';
import { settingKeys } from '@yurt-toolkit/workspace';
import { Help, type Option } from 'commander';
import extension from '../extension/package.json';
import type { CommandDefinition } from '../kubectl-plugin/src/cli/command.js';
import { clusterOptions } from '../kubectl-plugin/src/definitions/cluster-options.js';
import { commands } from '../kubectl-plugin/src/definitions/index.js';
import {
  inputOptions,
  policyOption,
  targetOptions,
} from '../kubectl-plugin/src/definitions/options.js';
import { Metrics } from '../packages/controller/src/runtime/metrics.js';
import { settingMeanings } from '../packages/language-server/src/features/settings-file.js';

export function commandsSection(): string {
  const shared = [...inputOptions(), policyOption(), ...targetOptions()];
  const connection = clusterOptions();
  const definitions = commands.flatMap((command): CommandDefinition[] =>
    'commands' in command
      ? command.commands.map((inner) => ({ ...inner, name: `${command.name} ${inner.name}` }))
      : [command],
  );
  return [
    '## Common flags',
    flagList(shared),
    'A command that uses a cluster takes both versions from it by default.',
    '## Connection flags',
    flagList(connection),
    ...definitions.flatMap((definition) => commandEntry(definition, shared, connection)),
  ].join('\n\n');
}

/** A flag that many commands share is only named here, since the lists above describe it. */
function commandEntry(
  { name, description, argument, options }: CommandDefinition,
  shared: readonly Option[],
  connection: readonly Option[],
): string[] {
  const shown = options.filter(({ hidden }) => !hidden);
  const connects = connection.every((option) => isAmong(option, shown));
  const rest = shown.filter((option) => !connects || !isAmong(option, connection));
  const own = rest.filter((option) => !isAmong(option, shared));
  const common = rest
    .filter((option) => isAmong(option, shared))
    .map(({ short, long }) => `\`${short ?? long ?? ''}\``);
  if (connects) common.push('the connection flags');

  const lines = own.map(flagLine);
  if (argument) {
    lines.unshift(`- \`${argument.name().toUpperCase()}\`: ${plain(argument.description)}`);
  }
  const also = `It also takes ${new Intl.ListFormat('en-GB').format(common)}.`;
  return [`## ${name}`, plain(description), lines.join('\n'), ...(common.length > 0 ? [also] : [])];
}

/** A command may give a shared flag a default of its own, or a whole other meaning. */
function isAmong(option: Option, others: readonly Option[]): boolean {
  const meaning = ({ flags, description }: Option): string =>
    `${flags} ${description.replace(/ \(default: .*/, '')}`;
  return others.some((other) => meaning(other) === meaning(option));
}

function flagList(options: readonly Option[]): string {
  return options.map(flagLine).join('\n');
}

function flagLine(option: Option): string {
  return `- \`${option.flags}\`: ${plain(new Help().optionDescription(option))}`;
}

/** Help is written for a terminal, where a star is only a star. */
function plain(text: string): string {
  return text.replaceAll('*', '\\*');
}

export function settingsSection(): string {
  return settingKeys.map((key) => `- \`${key}\`: ${settingMeanings[key][1]}`).join('\n');
}

export function editorSettingsSection(): string {
  return Object.entries(extension.contributes.configuration.properties)
    .map(([key, { markdownDescription }]) => `- \`${key}\`: ${markdownDescription}`)
    .join('\n')
    .replaceAll('command:yurt.showRules', 'rules.md');
}

export function editorCommandsSection(): string {
  const { commands: all, menus } = extension.contributes;
  const rows = all.map(({ title, command: id }) => {
    const isHidden = menus.commandPalette.some(
      ({ command, when }) => command === id && when === 'false',
    );
    return [title.replace('...', ''), isHidden ? 'Cluster view' : 'Command Palette', `\`${id}\``];
  });
  return table(['Command', 'Where', 'Id'], rows);
}

export function metricsSection(): string {
  const rows = new Metrics().registry.getMetricsAsArray().map((metric) => {
    // prom-client's types leave out the labels that each metric has.
    const { name, help, labelNames } = metric as typeof metric & { labelNames: string[] };
    return [`\`${name}\``, labelNames.map((label) => `\`${label}\``).join(', '), help];
  });
  return table(['Metric', 'Labels', 'Meaning'], rows);
}

export function chartValuesSection(): string {
  const values = new URL('../packages/controller/chart/values.yaml', import.meta.url);
  return `\`\`\`yaml\n${readFileSync(values, 'utf8')}\`\`\``;
}

export function limitsSection(): string {
  const rows = Object.entries({
    'MiB in a file, in standard input or in a kustomize build': limits.fileBytes / 2 ** 20,
    'Documents in one file': limits.documentsPerFile,
    'Characters in one document, or in one item of a `List`': limits.documentCharacters,
    'Values in one document, or in one item of a `List`': limits.valuesPerObject,
    'Values in a whole `List`': limits.valuesPerList,
    'Levels of nesting, with aliases expanded': limits.nestingDepth,
    "Values that a document's aliases expand to": limits.expandedValues,
    'The same, for each value that is written': limits.expansionFactor,
    'Patches in one resource': limits.patchesPerResource,
  }).map(([what, limit]) => [what, limit.toLocaleString('en')]);
  return table(['What', 'Limit'], rows);
}

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

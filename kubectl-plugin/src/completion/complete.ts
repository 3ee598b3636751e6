import type { Command, Option } from 'commander';
import { withKindSpeltOut } from '../cli/arguments.js';
import type { Candidate, Completable } from '../cli/completer.js';

/** Bits of the answer's last line, which kubectl passes on to its completion script. */
const directive = { files: 0, noSpace: 2, noFiles: 4 } as const;

type Offer = readonly Candidate[] | 'files';

/** Answers kubectl's request: `words` follow `kubectl yurt`, and the last is being typed. */
export async function complete(program: Command, words: readonly string[]): Promise<string> {
  const before = await withKindSpeltOut(program, words.slice(0, -1));
  const last = words.at(-1) ?? '';
  // For `--flag=value`, shells expect the values alone.
  const [, flag, value] = /^(-[\w-]+)=(.*)$/.exec(last) ?? [];
  const typed = value ?? last;
  const offer = await offerFor(program, before, typed, flag);
  if (offer === 'files') return `:${directive.files}\n`;

  const matches = offer.filter((candidate) => candidate.value.startsWith(typed));
  const lines = matches.map(({ value, description }) =>
    description ? `${value}\t${description}\n` : `${value}\n`,
  );
  const space = matches.some((candidate) => candidate.partial) ? directive.noSpace : 0;
  return `${lines.join('')}:${directive.noFiles | space}\n`;
}

async function offerFor(
  program: Command,
  before: readonly string[],
  typed: string,
  joinedFlag: string | undefined,
): Promise<Offer> {
  const [name] = before;
  if (name === undefined) return typed.startsWith('-') ? flagsOf(program) : commandsOf(program);
  if (name === 'help') return before.length === 1 ? commandsOf(program) : [];
  const command = program.commands.find((candidate) => candidate.name() === name);
  if (command === undefined) return [];
  if (command.commands.length > 0) return offerFor(command, before.slice(1), typed, joinedFlag);

  if (joinedFlag !== undefined) return valuesOf(findOption(command, joinedFlag), typed);
  const pending = findOption(command, before.at(-1));
  if (pending?.required) return valuesOf(pending, typed);
  if (typed.startsWith('-')) return flagsOf(command);
  // A flag whose value may be left out still takes the next word for it.
  if (pending?.optional) return valuesOf(pending, typed);

  const [argument] = command.registeredArguments;
  const isGiven = before.some(
    (word, index) =>
      index > 0 && !word.startsWith('-') && !findOption(command, before[index - 1])?.required,
  );
  return isGiven && !argument?.variadic
    ? []
    : valuesOf(argument, typed, textOptionsIn(command, before));
}

/** The flags with a plain text for a value, such as `--context`. */
function textOptionsIn(command: Command, words: readonly string[]): object {
  const entries = words.flatMap((word, index) => {
    const [, flag = word, value = words[index + 1]] = /^(-[\w-]+)=(.*)$/.exec(word) ?? [];
    const option = findOption(command, flag);
    return option?.required && !option.parseArg ? [[option.attributeName(), value] as const] : [];
  });
  return Object.fromEntries(entries);
}

function findOption(command: Command, flag: string | undefined): Option | undefined {
  return command.options.find((option) => option.long === flag || option.short === flag);
}

function commandsOf(program: Command): Candidate[] {
  const help = program.createHelp();
  return help.visibleCommands(program).map((command) => ({
    value: command.name(),
    description: help.subcommandDescription(command),
  }));
}

function flagsOf(command: Command): Candidate[] {
  return command
    .createHelp()
    .visibleOptions(command)
    .flatMap(({ long, short, description }) =>
      [long, short].flatMap((value) => (value ? [{ value, description }] : [])),
    );
}

async function valuesOf(
  parameter: Completable | undefined,
  typed: string,
  options: object = {},
): Promise<Offer> {
  if (parameter?.completer === 'files') return 'files';
  if (parameter?.completer) return parameter.completer(typed, options);
  return parameter?.argChoices?.map((value) => ({ value })) ?? [];
}

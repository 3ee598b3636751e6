import type { Command, Option } from 'commander';

/** The command that the first words name, or the last group that they reach. */
function commandNamedBy(parent: Command, [name, ...rest]: readonly string[]): Command {
  const command = parent.commands.find((candidate) => candidate.name() === name);
  return command ? commandNamedBy(command, rest) : parent;
}

/** Lets `create` take any of kubectl's names for a kind. The schemas are loaded only to read one. */
export async function withKindSpeltOut(
  program: Command,
  args: readonly string[],
): Promise<readonly string[]> {
  const [, typed = ''] = args;
  const group = commandNamedBy(program, args);
  if (group.name() !== 'create' || !/^\w[\w.]*$/.test(typed)) return args;
  const { kindNamedBy } = await import('@yurt-toolkit/schemas');
  const name = kindNamedBy(typed)?.kind.toLowerCase() ?? typed;
  return commandNamedBy(group, [name]) === group ? args : args.with(1, name);
}

/** Rewrites the spellings that kubectl takes, and that commander would refuse or misread. */
export function normaliseArguments(program: Command, args: readonly string[]): string[] {
  if (args[0] === 'version') return ['--version'];
  const { options } = commandNamedBy(program, args);
  const normal: string[] = [];
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') return [...normal, word, ...rest];
    const [, flag = word, value] = /^(-[\w-]+)=(.*)$/s.exec(word) ?? [];
    const option = options.find(({ short, long }) => flag === short || flag === long);
    if (option === undefined) normal.push(word);
    else if (value !== undefined) normal.push(...withValue(option, flag, value));
    else if (option.required) normal.push(word, ...rest.splice(0, 1));
    else if (option.optional && !isValueOf(option, rest[0])) {
      // Commander would take the next word, such as a path, for the value.
      normal.push(`${option.long ?? word}=${String(option.presetArg)}`);
    } else normal.push(word);
  }
  return normal;
}

/** Commander makes the `=` of `-o=json` part of the value, and knows no `--wait=false`. */
function withValue(option: Option, flag: string, value: string): string[] {
  if (option.isBoolean() && value === 'true') return [flag];
  if (option.isBoolean() && value === 'false') return [];
  return [`${option.long ?? flag}=${value}`];
}

function isValueOf({ argChoices = [] }: Option, word = ''): boolean {
  return [...argChoices, 'true', 'false'].includes(word);
}

import { Command, Option } from 'commander';
import { expect, test } from 'vitest';
import { commands } from '../definitions/index.js';
import { normaliseArguments } from './arguments.js';

function parse(line: string) {
  const args = line.split(' ');
  const program = new Command();
  const command = program.command(args[0]!).argument('[paths...]').exitOverride();
  const { options } = commands.find(({ name }) => name === args[0])!;
  for (const option of options) command.addOption(option);
  program.parse(normaliseArguments(program, args), { from: 'user' });
  return { ...command.opts(), paths: command.args };
}

const optional = commands.flatMap(({ name, options = [] }) =>
  options.filter((option) => option.optional).map((option): [string, Option] => [name, option]),
);

test.each(optional)('no optional value of %s swallows a path', (name, option) => {
  expect(parse(`${name} ${option.long} set.yaml`)).toMatchObject({
    [option.attributeName()]: option.presetArg,
    paths: ['set.yaml'],
  });
});

test.each([
  ['apply --dry-run server a', { dryRun: 'server', paths: ['a'] }],
  ['apply --dry-run=server a', { dryRun: 'server', paths: ['a'] }],
  ['apply a --dry-run', { dryRun: 'client', paths: ['a'] }],
  ['apply --validate -f a', { validate: 'strict', filename: ['a'] }],
  ['apply --validate false a', { validate: 'ignore', paths: ['a'] }],
  ['apply --wait=true --server-side=true -R=true', { wait: true, recursive: true }],
  ['apply -f=a=b -n=shop', { filename: ['a=b'], namespace: 'shop' }],
  ['apply -f --wait=true -- --dry-run', { filename: ['--wait=true'], paths: ['--dry-run'] }],
])('reads "%s" as kubectl users mean it', (line, expected) => {
  expect(parse(line)).toMatchObject(expected);
});

test('a flag that is set to false is off', () => {
  expect(parse('apply --force-conflicts=false a')).not.toHaveProperty('forceConflicts');
});

import { fieldsOf } from '@yurt-toolkit/core/live';
import { isObject } from '@yurt-toolkit/core/model';

const longestText = 2000;
const longestList = 10;
const hidden = '(hidden)';

/** Makes another program's text fit for one line of a terminal or log. */
export function oneLine(text: string): string {
  const line = text.replaceAll(/[\p{Cc}\s]+/gu, ' ').trim();
  return line.length > longestText ? `${line.slice(0, longestText)}…` : line;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** How the errors' advice names the plugin's flags, and what says the same without them. */
const flagAdvice: readonly (readonly [RegExp, string])[] = [
  [/Pass --context with /g, 'Run "kubectl config use-context" with '],
  [/, or (pass|raise|choose another with) --[a-z-]+( or --[a-z-]+)*/g, ''],
  [/with --kubeconfig/g, 'with KUBECONFIG'],
  [/(Check|proxy and) --context/g, '$1 the current context'],
  [/another --context/g, 'another context'],
];

/** An error's message for a program that takes the kubeconfig as it is, such as an editor. */
export function withoutFlags(message: string): string {
  return flagAdvice.reduce((text, [flag, words]) => text.replace(flag, words), message);
}

export function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

/** Servers and webhooks quote what they refuse, as it was sent or in a spelling of their own. */
export function hideSecretValues(text: string, body: unknown): string {
  if (!isObject(body) || body.kind !== 'Secret') return text;
  let safe = text
    .replaceAll(/Invalid value: (?:"(?:[^"\\]|\\.)*"|.*?(?=: ))/g, `Invalid value: ${hidden}`)
    .replaceAll(/, (?:got|error found in) .*/gs, '');
  for (const value of secretSpellings(body).sort((a, b) => b.length - a.length)) {
    safe = safe.replaceAll(value, hidden);
  }
  return safe;
}

function secretSpellings(secret: Record<string, unknown>): string[] {
  const plain = textValues(secret.stringData);
  const encoded = textValues(secret.data);
  return [
    ...plain,
    ...encoded,
    ...plain.map((value) => Buffer.from(value).toString('base64')),
    ...encoded.map((value) => Buffer.from(value, 'base64').toString()),
    // A shorter value occurs in any sentence, and hiding it there would give it away.
  ].filter((value) => value.length > 3);
}

function textValues(values: unknown): string[] {
  return Object.values(fieldsOf(values)).map((value) =>
    typeof value === 'string' ? value : JSON.stringify(value),
  );
}

/** Indented lines to follow a message, cut short if there are many. */
export function listed(lines: readonly string[]): string {
  const shown = lines.slice(0, longestList);
  if (lines.length > longestList) shown.push(`and ${lines.length - longestList} more`);
  return shown.map((line) => `\n  ${line}`).join('');
}

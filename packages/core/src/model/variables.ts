import type { Finding } from './finding.js';
import { valueAt } from './path.js';
import { quote } from './wording.js';

/** `${NAME}`, alone or with an operator as in `${NAME:=default}`. Each `$$` is an escaped `$`. */
const variable = /(?<!\$)(?:\$\$)*\$\{#?[A-Za-z_]\w*(?:\}|[-:=^,#%/?+][^}$]*[}$])/;

/** Whether a value is text that Flux or SOPS changes before the cluster sees it. */
export function holdsVariable(value: unknown): value is string {
  if (typeof value !== 'string') return false;
  return value.startsWith('ENC[AES256_GCM,') || (value.includes('${') && variable.test(value));
}

export function variableNames(text: string): string[] {
  return text.replaceAll('$$', '').match(/(?<=\$\{#?)[A-Za-z_]\w*/g) ?? [];
}

const advice = 'holds a variable that nothing has filled in. Substitute it first, as Flux does.';

/** Adds the cause to a finding about a variable that is taken literally. */
export function blameVariable(finding: Finding, root: unknown): Finding {
  const { path, anchor, message } = finding;
  const text = anchor === 'key' ? path.at(-1) : valueAt(root, path);
  if (!holdsVariable(text) || message.endsWith(advice)) return finding;
  return { ...finding, message: `${message} ${quote(text)} ${advice}`, repair: undefined };
}

import type { Explanation, FieldDescription } from '@yurt-toolkit/core/schema';
import { colours } from '../terminal/index.js';
import { wrap } from './wrap.js';

/** Laid out like `kubectl explain`. */
export function formatField(explanation: Explanation): string {
  const { bold } = colours;
  const { kind, apiVersion, path, description, fields, available, availability } = explanation;
  const facts = {
    KIND: kind,
    VERSION: apiVersion,
    FIELD: path.length > 0 && `${path.join('.')} ${signatureOf(explanation)}`,
    DEFAULT: explanation.default !== undefined && String(explanation.default),
    VALUES: explanation.values.join(', '),
    EXISTS: available
      ? availability
      : `${availability ?? 'elsewhere'}, so not in the chosen version`,
  };
  const header = Object.entries(facts).map(([label, value]) =>
    value ? `${bold(`${label}:`.padEnd(9))}${value}\n` : '',
  );
  const entries = fields.map((field) => {
    const limit = field.availability ? ` (${field.availability})` : '';
    const [opening = ''] = field.description.split('\n');
    return `  ${bold(field.name)} ${signatureOf(field)}${limit}\n${wrap(opening, 4)}`;
  });
  return [
    header.join(''),
    ...(description ? [`${bold('DESCRIPTION:')}\n${wrap(description, 2)}`] : []),
    ...(entries.length > 0 ? [`${bold('FIELDS:')}\n${entries.join('\n')}`] : []),
  ].join('\n');
}

function signatureOf({ type, required }: FieldDescription): string {
  return `<${type}>${required ? ' -required-' : ''}`;
}

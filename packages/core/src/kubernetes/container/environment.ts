import type { Container, EnvFromSource, EnvVar, EnvVarSource } from '@yurt-toolkit/schemas';
import { deepEqual, quote } from '../../model/index.js';
import { checkDownwardApi } from '../downward-api.js';
import { checkOneOf, reportConflict } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkDnsSubdomain, isConfigMapKey, isNamePrefix, reportName } from '../names.js';

const valueSources = {
  fields: ['fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef', 'fileKeyRef'],
  gates: { fileKeyRef: 'EnvFiles' },
} as const;
const bulkSources = { fields: ['configMapRef', 'secretRef'] } as const;

export function checkEnvironment({ env, envFrom }: Container, field: Field): void {
  if (env === undefined && envFrom === undefined) return;
  const earlier = new Map<string, EnvVar>();
  field.each('env', env, (variable, item) => {
    const { name, value, valueFrom } = variable;
    if (name) {
      checkVariableName(name, item.at('name'));
      checkNotOverridden(name, variable, earlier.get(name), item);
      earlier.set(name, variable);
    } else item.at('name').missing('Name the variable.');
    if (valueFrom === undefined) return;
    if (value) reportConflict(item.at('valueFrom'), 'value');
    else checkValueSource(valueFrom, item.at('valueFrom'));
  });
  field.each('envFrom', envFrom, checkBulkSource);
}

function checkVariableName(name: string, field: Field): void {
  if (/^(?!\.$|\.\.)[A-Za-z_.-][\w.-]*$/.test(name)) return;
  const cause = `${quote(name)} cannot name a variable.`;
  if (name.includes('=')) {
    const message = `${cause} Remove the "=", and put what follows it in "value".`;
    field.report('invalid-variable-name', message);
  } else if (!field.has('relaxedVariableNames')) {
    const message = `${cause} Use letters, digits, "_", "-" and ".", and no digit first.`;
    field.report('invalid-variable-name', message);
  } else if (/[^ -~]/.test(name)) {
    field.report('invalid-variable-name', `${cause} Use only printable ASCII characters.`);
  }
}

/** Repeating a variable is harmless, and extending it with `$(NAME)` is deliberate. */
function checkNotOverridden(
  name: string,
  variable: EnvVar,
  earlier: EnvVar | undefined,
  field: Field,
): void {
  if (earlier === undefined || deepEqual(earlier, variable)) return;
  if (variable.value?.includes(`$(${name})`)) return;
  const message = `The variable ${quote(name)} is set again, and its earlier value is lost. Remove one of them.`;
  field.at('name').report('overridden-entry', message);
}

function checkValueSource(source: EnvVarSource, field: Field): void {
  checkOneOf(source, field, valueSources);
  checkDownwardApi(source, field, 'variable');
  for (const key of ['configMapKeyRef', 'secretKeyRef'] as const) {
    const reference = source[key];
    if (reference === undefined) continue;
    checkDnsSubdomain(reference.name, field.at(key, 'name'));
    checkKey(reference.key, field.at(key, 'key'));
  }
}

function checkKey(key: string | undefined, field: Field): void {
  if (!key) field.missing('Name the entry to read.');
  else if (!isConfigMapKey(key)) {
    const message = `No ConfigMap or Secret can have the key ${quote(key)}. Use up to 253 letters, digits, "-", "_" and ".".`;
    field.report('invalid-name', message);
  }
}

function checkBulkSource(source: EnvFromSource, field: Field): void {
  if (source.prefix) checkVariableName(source.prefix, field.at('prefix'));
  const key = checkOneOf(source, field, bulkSources);
  if (key === undefined) return;
  const name = source[key]?.name ?? '';
  // The server is as lenient with this name as with a prefix.
  if (!isNamePrefix(name)) reportName(name, field.at(key, 'name'), 'subdomain');
}

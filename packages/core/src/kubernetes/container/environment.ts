import type { Container, EnvFromSource, EnvVar, EnvVarSource } from '@yurt-toolkit/schemas';
import { deepEqual, quote } from '../../model/index.js';
import { checkFieldRef, checkResourceFieldRef } from '../downward-api.js';
import { checkOneOf, reportConflict } from '../fields.js';
import { checkDnsSubdomain, isConfigMapKey, isNamePrefix, reportName } from '../names.js';
import type { Site } from '../site.js';

const valueSources = {
  fields: ['fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef', 'fileKeyRef'],
  gates: { fileKeyRef: 'EnvFiles' },
} as const;
const bulkSources = { fields: ['configMapRef', 'secretRef'] } as const;

export function checkEnvironment({ env, envFrom }: Container, site: Site): void {
  const earlier = new Map<string, EnvVar>();
  site.each('env', env, (variable, item) => {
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
  site.each('envFrom', envFrom, checkBulkSource);
}

function checkVariableName(name: string, site: Site): void {
  if (/^(?!\.$|\.\.)[A-Za-z_.-][\w.-]*$/.test(name)) return;
  const cause = `${quote(name)} cannot name a variable.`;
  if (name.includes('=')) {
    site.report(
      'invalid-variable-name',
      `${cause} Remove the "=", and put what follows it in "value".`,
    );
  } else if (!site.has('relaxedVariableNames')) {
    site.report(
      'invalid-variable-name',
      `${cause} Use letters, digits, "_", "-" and ".", and no digit first.`,
    );
  } else if (/[^ -~]/.test(name)) {
    site.report('invalid-variable-name', `${cause} Use only printable ASCII characters.`);
  }
}

/** Repeating a variable is harmless, and extending it with `$(NAME)` is deliberate. */
function checkNotOverridden(
  name: string,
  variable: EnvVar,
  earlier: EnvVar | undefined,
  site: Site,
): void {
  if (earlier === undefined || deepEqual(earlier, variable)) return;
  if (variable.value?.includes(`$(${name})`)) return;
  const message = `The variable ${quote(name)} is set again, and its earlier value is lost. Remove one of them.`;
  site.at('name').report('overridden-entry', message);
}

function checkValueSource(source: EnvVarSource, site: Site): void {
  checkOneOf(source, site, valueSources);
  if (source.fieldRef) checkFieldRef(source.fieldRef, site.at('fieldRef'), 'variable');
  if (source.resourceFieldRef) {
    checkResourceFieldRef(source.resourceFieldRef, site.at('resourceFieldRef'), 'variable');
  }
  for (const field of ['configMapKeyRef', 'secretKeyRef'] as const) {
    const reference = source[field];
    if (reference === undefined) continue;
    checkDnsSubdomain(reference.name, site.at(field, 'name'));
    checkKey(reference.key, site.at(field, 'key'));
  }
}

function checkKey(key: string | undefined, site: Site): void {
  if (!key) site.missing('Name the entry to read.');
  else if (!isConfigMapKey(key)) {
    const message = `No ConfigMap or Secret can have the key ${quote(key)}. Use up to 253 letters, digits, "-", "_" and ".".`;
    site.report('invalid-name', message);
  }
}

function checkBulkSource(source: EnvFromSource, site: Site): void {
  if (source.prefix) checkVariableName(source.prefix, site.at('prefix'));
  const field = checkOneOf(source, site, bulkSources);
  if (field === undefined) return;
  const name = source[field]?.name ?? '';
  // The server is as lenient with this name as with a prefix.
  if (!isNamePrefix(name)) reportName(name, site.at(field, 'name'), 'subdomain');
}

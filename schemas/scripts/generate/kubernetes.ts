import types from '../../kubernetes/types.json' with { type: 'json' };

/** Each type's fields as a JSON string: as object literals, all would be compiled on every start. */
export function kubernetesSource(): string {
  const lines = Object.entries(types).map(
    ([name, fields]) => `  ${name}: ${JSON.stringify(JSON.stringify(fields))},\n`,
  );
  const names = Object.keys(types).map((name) => `'${name}'`);
  return [
    `export type KubernetesTypeName = ${names.join(' | ')};\n`,
    `export const fieldsAsJson: Readonly<Record<KubernetesTypeName, string>> = {\n${lines.join('')}};\n`,
  ].join('\n');
}

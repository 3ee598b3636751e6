import kinds from '../../kubernetes/kinds.json' with { type: 'json' };
import types from '../../kubernetes/types.json' with { type: 'json' };

/** JSON strings inside functions, so that a start reads and compiles only those that it needs. */
export function kubernetesSource(): string {
  const lines = Object.entries(types).map(
    ([name, fields]) => `  ${name}: () => ${JSON.stringify(JSON.stringify(fields))},\n`,
  );
  const names = Object.keys(types).map((name) => `'${name}'`);
  return [
    `export type KubernetesTypeName = ${names.join(' | ')};\n`,
    `export const fieldsAsJson: Readonly<Record<KubernetesTypeName, () => string>> = {\n${lines.join('')}};\n`,
    `export const kindsAsJson = (): string => ${JSON.stringify(JSON.stringify(kinds))};\n`,
  ].join('\n');
}

import { transformSync } from 'esbuild';

/**
 * Each pattern is something that ajv emits only to describe a failure. Our schemas have no
 * alternatives (`anyOf`, `if`), so the first failure returns false and none need be counted.
 */
const rewrites: [RegExp, string][] = [
  [/^const schema\d+ = .*$/gm, ''],
  [/^\/\*# sourceURL=.*$/gm, ''],
  [/\((data\d*), \{instancePath="".*\}=\{\}\)/g, '($1)'],
  [/, \{instancePath:.*?rootData\}\)/g, ')'],
  [/^vErrors = vErrors === null .*\nerrors = vErrors\.length;$/gm, 'return false;'],
  [/^(validate\d+\.errors|let vErrors|let errors|const _errs\d+|var valid\d+) = .*;$/gm, ''],
  [/\berrors === (0|_errs\d+)|\bvalid\d+\b/g, 'true'],
];

/** Cuts ajv's code down to a yes or no. Every run parses it, and most of it is error reports. */
export function withoutErrorReports(source: string): string {
  const stripped = rewrites.reduce(
    (code, [pattern, text]) => code.replaceAll(pattern, text),
    source,
  );
  const leftOver = /.*\b(errors|vErrors|_errs\d+|instancePath|schema\d+|require\()\b.*/.exec(
    stripped,
  );
  if (leftOver) throw new Error(`ajv emitted code that needs a new rewrite: ${leftOver[0]}`);
  return transformSync(stripped, { minify: true, format: 'esm' }).code;
}

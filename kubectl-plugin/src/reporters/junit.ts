import type { Diagnostic } from '@yurt-toolkit/core/model';
import { sanitize } from '../terminal/index.js';
import { type CheckedFile, reportedPath, type Reporter } from './reporter.js';

type Attributes = Readonly<Record<string, string | number>>;

/** A suite for each file and a case for each finding. A case fails if it fails the run. */
export function junitReporter(strict: boolean): Reporter {
  const fails = ({ severity }: Diagnostic): boolean =>
    severity === 'error' || (strict && severity === 'warning');
  return {
    start: '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="kubectl yurt validate">\n',
    file: (checked) => fileSuite(checked, fails),
    end: ({ failures }) => `${failures.length > 0 ? inputSuite(failures) : ''}</testsuites>\n`,
  };
}

function fileSuite(checked: CheckedFile, fails: (diagnostic: Diagnostic) => boolean): string {
  const file = reportedPath(checked.file);
  const cases = checked.diagnostics.map((diagnostic) => {
    const { line, column, severity, rule, message } = diagnostic;
    const detail = escapeXml(`${file}:${line}:${column}: ${severity}: ${message}`);
    const outcome = fails(diagnostic)
      ? element('failure', { type: rule, message }, detail)
      : element('system-out', {}, detail);
    const name = `${rule} at ${line}:${column}`;
    return element('testcase', { classname: file, name, file, line }, outcome);
  });
  if (cases.length === 0) cases.push(element('testcase', { classname: file, name: 'valid', file }));
  const failures = checked.diagnostics.filter(fails).length;
  return suite({ name: file, failures, errors: 0 }, cases);
}

function inputSuite(failures: readonly string[]): string {
  const cases = failures.map((message) =>
    element('testcase', { classname: 'input', name: message }, element('error', { message })),
  );
  return suite({ name: 'input', failures: 0, errors: failures.length }, cases);
}

function suite(attributes: Attributes, cases: readonly string[]): string {
  const content = `\n${cases.map((testCase) => `    ${testCase}\n`).join('')}  `;
  return `  ${element('testsuite', { ...attributes, tests: cases.length }, content)}\n`;
}

function element(name: string, attributes: Attributes, content = ''): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escapeXml(String(value))}"`,
  );
  return `<${name}${pairs.join('')}>${content}</${name}>`;
}

/** XML has no way to write most control characters, U+FFFE or U+FFFF. */
function escapeXml(text: string): string {
  return sanitize(text)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

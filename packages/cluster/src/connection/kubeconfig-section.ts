import { dirname, resolve } from 'node:path';
import { isList, isObject } from '@yurt-toolkit/core/model';
import { ClusterError } from '../errors/errors.js';
import { oneLine } from '../errors/wording.js';

const isText = (value: unknown): value is string => typeof value === 'string';
const isFlag = (value: unknown): value is boolean => typeof value === 'boolean';

/**
 * One map in a kubeconfig. An absent field reads as empty. One of the wrong type is refused by its
 * name and never by its value, which may be a credential.
 */
export class Section {
  static readonly empty = new Section({}, '');

  constructor(
    readonly fields: Readonly<Record<string, unknown>>,
    private readonly file: string,
    private readonly prefix = '',
  ) {}

  text(name: string): string {
    return this.read(name, isText, 'text') ?? '';
  }

  flag(name: string): boolean {
    return this.read(name, isFlag, 'true or false') ?? false;
  }

  texts(name: string): readonly string[] {
    const isTexts = (value: unknown): value is string[] => isList(value) && value.every(isText);
    return this.read(name, isTexts, 'a list of texts') ?? [];
  }

  /** A relative path starts at the folder of the file that holds it. */
  path(name: string): string {
    const path = this.text(name);
    return path && resolve(dirname(this.file), path);
  }

  section(name: string): Section | undefined {
    const fields = this.read(name, isObject, 'a map');
    return fields && new Section(fields, this.file, `${this.prefix}${name}.`);
  }

  sections(name: string): Section[] {
    const isMaps = (value: unknown): value is Record<string, unknown>[] =>
      isList(value) && value.every(isObject);
    return (this.read(name, isMaps, 'a list of maps') ?? []).map(
      (fields, index) => new Section(fields, this.file, `${this.prefix}${name}[${index}].`),
    );
  }

  refuseBoth(first: string, second: string): void {
    if (!this.fields[first] || !this.fields[second]) return;
    throw this.refusal(first, `cannot be set together with ${second}. Remove one of them.`);
  }

  /** An error that says what is wrong with one field, and where it is. */
  refusal(name: string, fault: string): ClusterError {
    const message = `In the kubeconfig ${this.file}, ${this.prefix}${name} ${fault}`;
    return new ClusterError('kubeconfig', oneLine(message));
  }

  private read<T>(name: string, is: (value: unknown) => value is T, type: string): T | undefined {
    const value = this.fields[name] ?? undefined;
    if (value === undefined || is(value)) return value;
    throw this.refusal(name, `must be ${type}. Correct it.`);
  }
}

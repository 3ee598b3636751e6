// Reads the values that `create` and `set` are given.
import { parseSelector } from '@yurt-toolkit/core/kubernetes';
import { quote, UserError } from '@yurt-toolkit/core/model';
import type { LabelSelector } from '@yurt-toolkit/schemas';

const largestCount = 2 ** 31 - 1;

/** In the form that an author would write it. */
export function readSelector(text: string | undefined): LabelSelector | undefined {
  if (text === undefined) return undefined;
  const selector = parseSelector(text);
  const all = selector?.matchExpressions ?? [];
  if (selector === undefined || all.some(({ operator = '' }) => '<>'.includes(operator))) {
    throw new UserError(
      `${quote(text)} is no selector. Write one such as "size=large" or "region in (north,south),!closed".`,
    );
  }
  const plain = all.filter(
    ({ key, operator, values }, index) =>
      operator === 'In' &&
      values?.length === 1 &&
      all.findIndex((one) => one.key === key) === index,
  );
  const matchLabels = Object.fromEntries(
    plain.map(({ key = '', values }) => [key, values?.[0] ?? '']),
  );
  const matchExpressions = all.filter((one) => !plain.includes(one));
  return {
    ...(plain.length > 0 && { matchLabels }),
    ...(matchExpressions.length > 0 && { matchExpressions }),
  };
}

export function readCount(what: string, text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= largestCount) return Number(text);
  throw new UserError(`${what} must be a whole number, not ${quote(text)}.`);
}

/** `form` is how help spells one, such as `KEY=VALUE`. */
export function readPair(form: string, text: string): [string, string] {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key !== undefined && value !== undefined) return [key, value];
  throw new UserError(`Write ${quote(text)} as ${form}.`);
}

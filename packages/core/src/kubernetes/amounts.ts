import type { Quantity, Shape } from '@yurt-toolkit/schemas';
import { isList, isObject, quote } from '../model/index.js';
import { parseQuantity } from './quantity.js';
import type { Field } from './field.js';
import { childShape } from './patch/steps.js';

export type Amounts = Readonly<Record<string, Quantity>>;

/** Checks an optional quantity that may not be negative, and returns it in billionths if valid. */
export function checkAmount(quantity: Quantity | undefined, field: Field): bigint | undefined {
  const nanos = checkQuantitySyntax(quantity, field);
  if (nanos === undefined || nanos >= 0n) return nanos;
  field.report('out-of-range', `The amount ${quote(quantity ?? '')} is negative. Use 0 or more.`);
  return undefined;
}

/** The server decodes every quantity, also in fields that it then drops or never checks. */
export function checkQuantitySyntax(
  quantity: Quantity | undefined,
  field: Field,
): bigint | undefined {
  if (quantity === undefined) return undefined;
  const parsed = parseQuantity(quantity);
  if (parsed === undefined) reportMalformed(String(quantity), field);
  else if (parsed.nanos === 0n && !/\d/.test(String(quantity))) {
    const message = `${quote(quantity)} has no number, so Kubernetes reads it as 0. Add the amount.`;
    field.report('suspicious-quantity', message);
  }
  return parsed?.nanos;
}

/** Larger numbers of thousandths are how the server itself writes amounts such as `1.1Gi`. */
export function checkNotMilliBytes(quantity: Quantity | undefined, field: Field): void {
  if (typeof quantity !== 'string' || !/^[1-9]\d{0,5}m$/.test(quantity)) return;
  const meant = `${quantity.slice(0, -1)}Mi`;
  const message = `${quote(quantity)} counts thousandths of a byte. Did you mean ${quote(meant)}?`;
  field.report('suspicious-quantity', message, { repair: field.changeTo(meant) });
}

export function checkSyntaxOfAll(amounts: Amounts | undefined, field: Field): void {
  for (const [name, quantity] of Object.entries(amounts ?? {})) {
    checkQuantitySyntax(quantity, field.at(name));
  }
}

/** Reports each quantity in a value that keeps Go from decoding it. */
export function checkAmountsDecode(value: unknown, shape: Shape | undefined, field: Field): void {
  if (isList(value) || isObject(value)) {
    for (const [step, inner] of isList(value) ? value.entries() : Object.entries(value)) {
      checkAmountsDecode(inner, childShape(shape, step), field.at(step));
    }
  } else if (shape?.type === 'quantity' && typeof value === 'string' && !parseQuantity(value)) {
    reportMalformed(value, field);
  }
}

function reportMalformed(text: string, field: Field): void {
  const isCpu = field.key === 'cpu';
  const cause = `${quote(text)} is not a quantity.`;
  const meant = likelyQuantity(text.trim(), isCpu);
  if (meant === undefined) {
    const examples = isCpu ? '"2", "0.5" or "500m"' : '"512Mi", "2Gi" or "500M"';
    const message = `${cause} Write a number with an optional unit, such as ${examples}.`;
    field.report('invalid-quantity', message);
  } else {
    const message = `${cause} Write it as ${quote(meant)}.`;
    field.report('invalid-quantity', message, { repair: field.changeTo(meant) });
  }
}

/** People who write `512mb` or `2GB` for memory or disks mean the binary unit. */
function likelyQuantity(text: string, isCpu: boolean): string | undefined {
  const [, number, unit = ''] = /^(\d+(?:\.\d+)?) *([a-z]*)$/i.exec(text) ?? [];
  if (number === undefined) return undefined;
  if (isCpu) {
    if (/^(cores?|v?cpus?)?$/i.test(unit)) return number;
    return /^m(illi)?(cores?|cpus?)?$/.test(unit) ? `${number}m` : undefined;
  }
  if (/^([kMGTP]|[KMGTP]i|)$/.test(unit)) return number + unit;
  if (/^(b|bytes?)$/i.test(unit)) return number;
  const [, prefix] = /^([kmgtp])(?:i|i?b)$/i.exec(unit) ?? /^([Kgt])$/.exec(unit) ?? [];
  return prefix === undefined ? undefined : `${number}${prefix.toUpperCase()}i`;
}

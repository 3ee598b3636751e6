// Kubernetes' CEL has some syntax that the library lacks. It is spelled out in what the library has.
import type { parse } from '@bufbuild/cel';
import { isList, isObject } from '../../../model/index.js';
import { mapValues } from '../../../schema/index.js';
import { cel } from './library.js';

export type Expr = NonNullable<ReturnType<typeof parse>['expr']>;

/** The function that is called on each turn of a loop, and on each value that may have grown. */
export const meter = '@meter';
const growing = ['_+_', 'replace', 'join', 'format'];

const rawString = /(?<!\w)b?r(?:'''.*?'''|""".*?"""|'[^']*'|"[^"]*")/;
const string = /'''(?:\\.|[^\\])*?'''|"""(?:\\.|[^\\])*?"""|'(?:\\.|[^\\'])*'|"(?:\\.|[^\\"])*"/;
const optionalOrBracket = /\.\s*\?\s*(\w+)|\[\s*\??|\]/;
const token = new RegExp(
  `//[^\\n]*|${rawString.source}|${string.source}|${optionalOrBracket.source}`,
  'gis',
);

/**
 * By a method's name and its number of arguments. `_it` is the target and `_body` the last argument.
 * The arguments before that are the names of variables.
 */
const macros: ReadonlyMap<string, (first: string, second: string) => string> = new Map([
  ['orValue/1', () => '_it.hasValue() ? _it.value() : _body'],
  ['or/1', () => '_it.hasValue() ? _it : _body'],
  ['optMap/2', (x) => `_it.hasValue() ? optional.of(${bind(x, '_it.value()', '_body')}) : _it`],
  ['optFlatMap/2', (x) => `_it.hasValue() ? ${bind(x, '_it.value()', '_body')} : _it`],
  ['all/3', loopOverEntries('all')],
  ['exists/3', loopOverEntries('exists')],
  ['existsOne/3', loopOverEntries('exists_one')],
]);

function bind(name: string, value: string, body: string): string {
  return `[${value}].map(${name}, ${body})[0]`;
}

function loopOverEntries(loop: string): (key: string, value: string) => string {
  return (key, value) => `keysOf(_it).${loop}(${key}, ${bind(value, `_it[${key}]`, '_body')})`;
}

/** Throws if the text is not an expression. */
export function parseExpression(text: string): Expr {
  return rewrite(parsed(withoutOptionalSyntax(text)), (expr) => metered(expanded(expr)));
}

function parsed(text: string): Expr {
  return cel().parse(text).expr;
}

/** `a.?b` and `a[?b]` become calls. */
function withoutOptionalSyntax(text: string): string {
  const closers: string[] = [];
  return text.replaceAll(token, (found, field: string | undefined) => {
    if (field !== undefined) return `.optionalAt("${field}")`;
    if (found === ']') return closers.pop() ?? found;
    if (!found.startsWith('[')) return found;
    closers.push(found.endsWith('?') ? ')' : ']');
    return found.endsWith('?') ? '.optionalAt(' : found;
  });
}

/** Replaces each expression of a tree, the innermost first. */
function rewrite<T>(node: T, replace: (expr: Expr) => Expr): T {
  if (isList(node)) return node.map((item) => rewrite(item, replace)) as T;
  if (!isObject(node) || node instanceof Uint8Array) return node;
  const copy: unknown = mapValues(node, (child) => rewrite(child, replace));
  return (node.$typeName === 'cel.expr.Expr' ? replace(copy as Expr) : copy) as T;
}

function nameOf({ exprKind }: Expr): string {
  return exprKind.case === 'identExpr' ? exprKind.value.name : '';
}

function expanded(expr: Expr): Expr {
  if (expr.exprKind.case !== 'callExpr') return expr;
  const { target, args, function: name } = expr.exprKind.value;
  const macro = macros.get(`${name}/${args.length}`);
  if (macro === undefined || target === undefined) return expr;
  const [first = '', second = ''] = args.map(nameOf);
  const parts = new Map([
    ['_target', target],
    ['_body', args.at(-1)],
  ]);
  const template = parsed(bind('_it', '_target', macro(first, second)));
  return rewrite(template, (part) => parts.get(nameOf(part)) ?? metered(part));
}

function metered(expr: Expr): Expr {
  const { exprKind } = expr;
  if (exprKind.case === 'comprehensionExpr' && exprKind.value.loopCondition) {
    const value = { ...exprKind.value, loopCondition: meterOn(exprKind.value.loopCondition) };
    return { ...expr, exprKind: { ...exprKind, value } };
  }
  const grows = exprKind.case === 'callExpr' && growing.includes(exprKind.value.function);
  return grows ? meterOn(expr) : expr;
}

function meterOn(expr: Expr): Expr {
  const args = [expr];
  const value = { $typeName: 'cel.expr.Expr.Call' as const, function: meter, args };
  return { ...expr, exprKind: { case: 'callExpr', value } };
}

// What a deployer does between kustomize and the cluster.
import { ownValue } from '../../model/index.js';
import { splitDocuments } from '../../yaml/index.js';

export interface Variables {
  readonly values: Readonly<Record<string, string>>;
  /** Whether the deployer surely has no others. */
  readonly areAll: boolean;
}

export interface Applying {
  readonly serverSide?: boolean;
  /** Whether the deployer is one that can fill in variables. */
  readonly substitutes?: boolean;
  /** Absent where nothing is known of them. */
  readonly variables?: Variables | undefined;
}

/** `${NAME}` or `${NAME:=default}`. `$$` is matched too, so that what it escapes is passed over. */
const variable = /\$\$|\$\{([A-Za-z_]\w*)(?::?[-=]([^}$]*))?\}/g;

/** Without any value, Flux leaves the text as it is. */
export function fillsNothing(variables: Variables | undefined): boolean {
  return variables?.areAll === true && Object.keys(variables.values).length === 0;
}

export function isExempt(documentText: string): boolean {
  return /kustomize\.toolkit\.fluxcd\.io\/substitute: disabled/.test(documentText);
}

/** Fills in what is known, in the text, as Flux does. The other variables stay. */
export function substituted(printed: string, variables: Variables | undefined): string {
  if (variables === undefined || fillsNothing(variables) || !printed.includes('${')) return printed;
  const fill = (whole: string, name = '', fallback?: string): string => {
    const value = ownValue(variables.values, name);
    if (value === undefined) return variables.areAll ? (fallback ?? whole) : whole;
    return value || (fallback ?? '');
  };
  return splitDocuments('', printed)
    .map(({ text }) => (isExempt(text) ? text : text.replace(variable, fill)))
    .join('---\n');
}

/** The first variable in a text that has no default. */
export function variableIn(text: string): string | undefined {
  return [...text.matchAll(variable)].find(([, name, fallback]) => name && !fallback)?.[1];
}

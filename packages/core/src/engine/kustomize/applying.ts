// What a deployer does between kustomize and the cluster.
import { ownValue, type Settings } from '../../model/index.js';
import { splitDocuments } from '../../yaml/index.js';

export interface Variables {
  readonly values: Readonly<Record<string, string>>;
  /** Whether the deployer surely has no others. */
  readonly areAll: boolean;
  /** Whether defaults are filled in even if there is no value at all. */
  readonly isAlways?: boolean;
}

export interface Applying {
  /** Whether the resources are taken as they are written, without kustomize. */
  readonly isPlain?: boolean;
  /** Whether a kustomization may read files outside its folder. */
  readonly readsAnywhere?: boolean;
  readonly serverSide?: boolean;
  /** Where an object goes that names no namespace. */
  readonly namespace?: string | undefined;
  /** Whether the deployer is one that can fill in variables. */
  readonly substitutes?: boolean;
  /** Absent where nothing is known of them. */
  readonly variables?: Variables | undefined;
}

/** For a deployer that leaves every variable as it is. */
export const noVariables: Variables = { values: {}, areAll: true };

/** `${NAME}` or `${NAME:=default}`. `$$` is matched too, so that what it escapes is passed over. */
const variable = /\$\$|\$\{([A-Za-z_]\w*)(?::?[-=]([^}$]*))?\}/g;

/** Without any value, Flux leaves the text as it is. */
export function fillsNothing(variables: Variables | undefined): boolean {
  return !!variables?.areAll && !variables.isAlways && Object.keys(variables.values).length === 0;
}

/** Whether a variable reaches the cluster as it is written. */
export function leavesVariables(applying: Applying, { declaredVariables }: Settings): boolean {
  const isDeclared = !applying.substitutes && !!declaredVariables?.length;
  return fillsNothing(applying.variables) && !isDeclared;
}

export function isExempt(documentText: string): boolean {
  return /kustomize\.toolkit\.fluxcd\.io\/substitute: disabled/.test(documentText);
}

/** Fills in what is known, in the text, as Flux does. The other variables stay. */
export function substituted(printed: string, variables: Variables | undefined): string {
  if (!variables || fillsNothing(variables) || !printed.includes('${')) return printed;
  return splitDocuments('', printed)
    .map(({ text }) => (isExempt(text) ? text : filledIn(text, variables)))
    .join('---\n');
}

export function filledIn(text: string, variables: Variables | undefined): string {
  return text.replace(variable, (whole, name: string | undefined, fallback?: string) => {
    const value = ownValue(variables?.values, name ?? '');
    if (value === undefined) return variables?.areAll ? (fallback ?? whole) : whole;
    return value || (fallback ?? '');
  });
}

/** The first variable in a text that has no default. */
export function variableIn(text: string): string | undefined {
  return [...text.matchAll(variable)].find(([, name, fallback]) => name && !fallback)?.[1];
}

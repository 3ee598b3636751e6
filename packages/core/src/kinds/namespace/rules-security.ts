import { standardOf, violationsOf } from '../../kubernetes/index.js';
import { formatPath, quote, type Related, type SecurityStandard } from '../../model/index.js';
import { namespaceOf } from '../shared/lookup.js';
import { type Context, relatedTo } from '../shared/rule.js';
import type { RenderRule } from '../shared/workload-rules/distinct.js';
import { forRealPods, rootField } from './shared.js';

interface Demand {
  readonly standard: SecurityStandard;
  readonly isEnforced: boolean;
  /** Who asks for it, as the start of a sentence. */
  readonly asker: string;
  readonly related?: readonly Related[];
}

export const checkPodSecurity: RenderRule = (plan, context) => {
  const { resource, target } = plan;
  const demands = limitsIn(namespaceOf(resource), { ...context, target });
  if (demands.length === 0) return undefined;
  const root = rootField(target);
  return forRealPods(plan, (workload, report) => {
    const reported = new Set<string>();
    for (const { standard, isEnforced, asker, related } of demands) {
      const known = { ...standard, version: Math.min(standard.version, target.kubernetes) };
      const template = workload.spec?.template ?? {};
      for (const violation of violationsOf(template, root.at('spec', 'template'), known)) {
        const { field, demand, advice, repair } = violation;
        if (reported.has(formatPath(field.path))) continue;
        reported.add(formatPath(field.path));
        report({
          rule: 'pod-security-violation',
          path: field.path,
          message: `${asker} the Pod Security level ${nameOf(standard)}, which ${demand}. ${advice}, or choose a lower level.`,
          related,
          // A pod that is only warned of runs today, and might not with fewer rights.
          ...(isEnforced ? { repair } : { severity: 'warning' }),
        });
      }
    }
  });
};

export function limitsPodSecurity(namespace: string, context: Context): boolean {
  return limitsIn(namespace, context).length > 0;
}

function limitsIn(namespace: string, context: Context): Demand[] {
  if (!context.settings?.podSecurity && !context.scope.object('Namespace', namespace)) return [];
  const demands = demandsOn(namespace, context, rootField(context.target).has('PodSecurity'));
  return demands.filter(({ standard }) => standard.level !== 'privileged');
}

/** What is enforced comes first. */
function demandsOn(name: string, { scope, settings }: Context, readsLabels: boolean): Demand[] {
  const namespace = scope.object('Namespace', name);
  if (namespace === undefined) {
    const standard = settings?.podSecurity;
    if (standard === undefined || !scope.seesInput) return [];
    const mayBeDefined = scope.objectsBeyond('Namespace').some((one) => one.name === name);
    return mayBeDefined ? [] : [{ standard, isEnforced: true, asker: '.yurt.yaml sets' }];
  }
  if (!readsLabels) return [];
  const demand = (value: unknown, mode: 'enforce' | 'warn', verb: string): Demand[] => {
    const standard = standardOf(value, mode);
    const asker = `The namespace ${quote(name)} ${verb}`;
    const label = ['metadata', 'labels', `pod-security.kubernetes.io/${mode}`];
    const isWritten = value === namespace.value;
    const related = relatedTo(namespace, 'The Namespace.', isWritten ? label : undefined);
    return standard ? [{ standard, isEnforced: mode === 'enforce', asker, related }] : [];
  };
  const enforced = demand(namespace.value, 'enforce', 'enforces');
  // Applying a Namespace without the label removes it only if the same manager has set it.
  const stored = scope.storedObjects('Namespace').find((one) => one.name === name)?.value;
  const lingering = enforced.length > 0 ? [] : demand(stored, 'enforce', 'now enforces');
  return [
    ...enforced,
    ...lingering.map((one) => ({ ...one, isEnforced: false })),
    ...demand(namespace.value, 'warn', 'warns at'),
  ];
}

function nameOf({ level, version }: SecurityStandard): string {
  return quote(version === Infinity ? level : `${level}:v1.${version}`);
}

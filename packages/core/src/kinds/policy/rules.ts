import { podRequest, type Verdict, verdictsOn, workloadRequest } from '../../kubernetes/index.js';
import {
  type Finding,
  formatPath,
  groupBy,
  type Path,
  quote,
  type Severity,
  valueAt,
} from '../../model/index.js';
import { defaultsIn, forRealPools, makesPods } from '../namespace/shared.js';
import { namespaceOf } from '../shared/lookup.js';
import type { RenderRule } from '../shared/workload-rules/distinct.js';
import { policiesFor, type PolicyInScope } from './bindings.js';

const longestMessage = 300;
const ownerId = '00000000-0000-4000-8000-000000000000';

/** By the first of these that is among a binding's `validationActions`. */
const actions = [
  { action: 'Deny', severity: 'error', verb: 'refuses' },
  { action: 'Warn', severity: 'warning', verb: 'warns of' },
  { action: 'Audit', severity: 'info', verb: 'logs' },
] as const;

const faulty: Verdict = {
  is: 'unknown',
  reason: 'it or its binding has a faulty field, which "validate" shows',
  expression: [],
};

/** Judges each workload, and its pod, by the user's ValidatingAdmissionPolicies. */
export const checkPolicies: RenderRule = (plan, { scope }) => {
  const { resource } = plan;
  const name = namespaceOf(resource);
  const policies = policiesFor(name, scope);
  if (policies.length === 0) return undefined;
  const namespace = { name, object: scope.object('Namespace', name)?.value };
  const mountsToken = (account: string): boolean | undefined => {
    const { value } = scope.object('ServiceAccount', account, name) ?? {};
    return valueAt(value, ['automountServiceAccountToken']) !== false;
  };
  const surroundings = { mountsToken, defaults: defaultsIn(scope, name) };
  const { apiVersion, kind, metadata } = resource;
  const ownerReferences = [
    { apiVersion, kind, name: metadata.name, uid: ownerId, controller: true },
  ];

  return forRealPools(plan, (rendered, report, render) => {
    const workload = { ...rendered, metadata: { ...rendered.metadata, ownerReferences } };
    const subjects = [
      { request: workloadRequest(workload, namespace), noun: `the ${rendered.kind ?? ''}`, at: [] },
      {
        request: podRequest(workload, namespace, surroundings),
        noun: 'the pods',
        at: ['spec', 'template'],
      },
    ].filter(({ request }) => request.kind !== 'Pod' || makesPods(render));
    // What the controller adds is written nowhere, so the whole template stands for it.
    const written = (path: Path): Path =>
      render.build.originOf(path).source === 'controller' ? [] : path;
    const findings = policies.flatMap((policy) => {
      const all = subjects.flatMap(({ request, noun, at }) =>
        (policy.bound ? verdictsOn(request, policy.bound) : [faulty]).map((verdict) => {
          const path = verdict.is === 'violation' ? written([...at, ...verdict.path]) : [];
          const key = `${formatPath(verdict.expression)} ${verdict.is} ${formatPath(path)}`;
          return { key, finding: findingFor(verdict, policy, noun, path) };
        }),
      );
      // A policy on both the workload and its pod has one cause.
      return [...groupBy(all, ({ key }) => [key]).values()].map(([one]) => one.finding);
    });
    const byField = groupBy(findings, ({ rule, path }) => [`${rule} ${formatPath(path)}`]);
    for (const alike of byField.values()) report(alike.reduce(joined));
  });
};

function findingFor(verdict: Verdict, policy: PolicyInScope, noun: string, path: Path): Finding {
  const { name, place } = policy.entry;
  const related = place && [
    { message: `The policy ${quote(name)}.`, path: ['spec', ...verdict.expression], place },
  ];
  if (verdict.is === 'unknown') {
    const message = `The policy ${quote(name)} cannot be evaluated here: ${asSentence(verdict.reason)} Add what it lacks to the input, or let the server judge with "validate --cluster".`;
    return { rule: 'policy-not-evaluated', path, message, related };
  }
  const chosen = policy.bound?.binding.validationActions;
  const { severity, verb } = actions.find(({ action }) => chosen?.includes(action)) ?? actions[0];
  const message = `The policy ${quote(name)} ${verb} ${noun}: ${asSentence(verdict.message)}`;
  return { rule: 'policy-violation', severity, path, message, related };
}

/** The policy's own words, on one line of bounded length. */
function asSentence(text: string): string {
  const line = text.slice(0, 2 * longestMessage).replaceAll(/[\s\p{Cc}]+/gu, ' ');
  const cut = line.length > longestMessage ? `${line.slice(0, longestMessage)}…` : line;
  return /[.?]$/.test(cut) ? cut : `${cut}.`;
}

/** A field gets one finding, however many policies object to it. */
function joined(first: Finding, second: Finding): Finding {
  const rank = (severity?: Severity): number =>
    actions.findIndex((one) => one.severity === severity);
  return {
    ...(rank(second.severity) < rank(first.severity) ? second : first),
    message: first.message.includes(second.message)
      ? first.message
      : `${first.message} ${second.message}`,
    related: [...(first.related ?? []), ...(second.related ?? [])],
  };
}

import type { EdgexSources, ObjectEntry, Scope, ScopeEntry } from '@yurt-toolkit/core/kinds';
import { deepEqual, isList, isObject } from '@yurt-toolkit/core/model';

/** Whether a scope still gives an answer that it gave before. */
type Check = (scope: Scope) => boolean;
type Answer = Partial<ScopeEntry & ObjectEntry & EdgexSources>;

/** A result that is kept for as long as the scope answers its questions in the same way. */
export class ScopedResult<T> {
  private kept: { readonly value: T; readonly checks: readonly Check[] } | undefined;

  get(scope: Scope, compute: (scope: Scope) => T): T {
    if (this.kept?.checks.every((holds) => holds(scope))) return this.kept.value;
    const checks = new Map<string, Check>();
    const value = compute(recording(scope, checks));
    this.kept = { value, checks: [...checks.values()] };
    return value;
  }

  forget(): void {
    this.kept = undefined;
  }
}

/** Notes each property that is read and each call, so that a new member of `Scope` needs no code. */
function recording(scope: Scope, checks: Map<string, Check>): Scope {
  const ask = (name: keyof Scope, given: readonly unknown[]): unknown => {
    const answerOf = ({ [name]: member }: Scope): unknown =>
      typeof member === 'function' ? Reflect.apply(member, undefined, given) : member;
    const answer = answerOf(scope);
    checks.set(JSON.stringify([name, given]), (later) => isSame(answer, answerOf(later)));
    return answer;
  };
  return new Proxy(scope, {
    get: (_, name: keyof Scope) =>
      typeof scope[name] === 'function' ? (...given: unknown[]) => ask(name, given) : ask(name, []),
  });
}

/** An entry is made anew when its document moves, but what it holds only when that is edited. */
function isSame(before: unknown, now: unknown): boolean {
  if (isList(before) && isList(now))
    return before.length === now.length && before.every((one, index) => isSame(one, now[index]));
  if (!isObject(before) || !isObject(now)) return before === now;
  const [left, right]: [Answer, Answer] = [before, now];
  const held = (one: Answer): unknown => one.resource ?? one.value ?? one.catalogue;
  return held(left) === held(right) && deepEqual(left.frameworks, right.frameworks);
}

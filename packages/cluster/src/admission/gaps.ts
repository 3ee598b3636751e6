import { quoteSome } from '@yurt-toolkit/core/model';

/** What the server could not be asked, so that a clean result is not taken for more than it is. */
export class Gaps {
  private readonly namespaces = new Map<string, Set<string>>();

  /** `what` names the objects and the reason: `pods, as you may not create them`. */
  add(what: string, namespace: string): void {
    this.namespaces.set(what, (this.namespaces.get(what) ?? new Set<string>()).add(namespace));
  }

  sentences(): string[] {
    return Array.from(
      this.namespaces,
      ([what, names]) => `In ${quoteSome([...names].sort())}, the server could not judge ${what}.`,
    ).sort();
  }
}

/** What has changed since a resource's last pass, so that the next looks at nothing else. */
export class Backlog {
  /** The pools in which one of its workloads, or one that it might adopt, has changed. */
  readonly workloads = new Set<string>();
  readonly nodePools = new Set<string>();
  /** The NodePools in which a node has come, gone, or changed its readiness or labels. */
  readonly nodes = new Set<string>();
  overriders = false;
}

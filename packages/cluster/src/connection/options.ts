/** Chooses the cluster and the user. Each option does what kubectl's flag of that name does. */
export interface ConnectionOptions {
  /** One file. By default the files of `KUBECONFIG`, else `~/.kube/config`, else the pod's own. */
  readonly kubeconfig?: string | undefined;
  readonly context?: string | undefined;
  /** The name of one of the kubeconfig's users. */
  readonly user?: string | undefined;
  readonly server?: string | undefined;
  /** The path of a file. */
  readonly certificateAuthority?: string | undefined;
  readonly tlsServerName?: string | undefined;
  readonly insecureSkipTlsVerify?: boolean | undefined;
  readonly token?: string | undefined;
  /** The user to impersonate. */
  readonly as?: string | undefined;
  readonly asGroup?: readonly string[] | undefined;
  readonly asUid?: string | undefined;
}

/** Picks them out of a command's or a controller's options. */
export function connectionOptions(options: ConnectionOptions): ConnectionOptions {
  return {
    kubeconfig: options.kubeconfig,
    context: options.context,
    user: options.user,
    server: options.server,
    certificateAuthority: options.certificateAuthority,
    tlsServerName: options.tlsServerName,
    insecureSkipTlsVerify: options.insecureSkipTlsVerify,
    token: options.token,
    as: options.as,
    asGroup: options.asGroup,
    asUid: options.asUid,
  };
}

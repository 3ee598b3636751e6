/** A row of the cluster view, as plain data. Its texts are shown as they are. */
export interface Item {
  /** Tells it from its siblings, so that it stays open or closed while it changes. */
  readonly key: string;
  readonly label: string;
  readonly description?: string;
  readonly tooltip?: string;
  readonly icon?: Icon;
  readonly children?: readonly Item[];
  readonly isOpen?: boolean;
  /** The commands that it offers, each without `yurt.cluster.`. */
  readonly actions?: readonly string[];
  /** What those act on. */
  readonly subject?: {
    readonly kind: string;
    readonly namespace?: string | undefined;
    readonly name: string;
  };
  readonly pool?: string;
}

/** A codicon, and a colour of the theme. */
export type Icon = readonly [name: string, colour?: string];

/** All that the view shows. */
export interface Content {
  /** Of the kubeconfig. */
  readonly context?: string | undefined;
  /** Above the rows. */
  readonly message?: string | undefined;
  readonly items: readonly Item[];
}

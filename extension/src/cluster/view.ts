// The cluster view's frame. The code that talks to a cluster is loaded when the view is opened.
import { createRequire } from 'node:module';
import { deepEqual, groupBy, sanitize, sanitizeLines } from '@yurt-toolkit/core/model';
import {
  Disposable,
  EventEmitter,
  type ExtensionContext,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
  workspace,
} from 'vscode';
import { packagedFiles } from '../packaged-files.js';
import { withoutLinks } from '../plain-text.js';
import type { Server } from '../server.js';
import type { Content, Item } from './item.js';
import type * as clusterCode from './session.js';

export function provideClusterView(context: ExtensionContext, server: Server): Disposable {
  const changed = new EventEmitter<undefined>();
  let roots: readonly Item[] = [];
  let session: clusterCode.Session | undefined;

  const view = window.createTreeView<Item>('yurt.cluster', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (parent) => withUniqueKeys(parent?.children ?? roots, parent),
      getTreeItem: treeItemOf,
    },
  });

  function show({ context: name, message, items }: Content): void {
    view.title = name ? sanitize(name) : 'Cluster';
    view.message = message && withoutLinks(message);
    // A new tree would close the menu that the user has open.
    if (deepEqual(items, roots)) return;
    roots = items;
    changed.fire(undefined);
  }

  function followView(): void {
    if (!view.visible || !workspace.isTrusted) {
      session?.stopWatching();
      return;
    }
    const file = context.asAbsolutePath(packagedFiles.cluster);
    session ??= new (createRequire(file)(file) as typeof clusterCode).Session({ show, server });
    session.watch();
  }

  followView();
  return Disposable.from(
    view,
    changed,
    view.onDidChangeVisibility(followView),
    workspace.onDidGrantWorkspaceTrust(followView),
    new Disposable(() => session?.dispose()),
  );
}

function withUniqueKeys(items: readonly Item[], parent: Item | undefined): Item[] {
  const alike = groupBy(items, ({ key }) => [key]);
  return items.map((item) => {
    const place = alike.get(item.key)?.indexOf(item) ?? 0;
    return { ...item, key: `${parent?.key ?? ''}\n${place} ${item.key}` };
  });
}

function treeItemOf(item: Item): TreeItem {
  const { key, label, description, tooltip, icon, children = [], isOpen, actions = [] } = item;
  const { None, Expanded, Collapsed } = TreeItemCollapsibleState;
  const state = isOpen ? Expanded : Collapsed;
  const [name, colour] = icon ?? [];
  return Object.assign(new TreeItem(sanitize(label), children.length > 0 ? state : None), {
    id: key,
    description: description && sanitize(description),
    // A string is plain text, unlike a MarkdownString.
    tooltip: tooltip && sanitizeLines(tooltip),
    iconPath: name && new ThemeIcon(name, colour ? new ThemeColor(colour) : undefined),
    contextValue: actions.join(' '),
  });
}

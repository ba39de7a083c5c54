import {
  ILabShell,
  ILayoutRestorer,
  type JupyterFrontEnd,
  type JupyterFrontEndPlugin,
} from "@jupyterlab/application";
import { ICommandPalette, WidgetTracker } from "@jupyterlab/apputils";
import { ILauncher } from "@jupyterlab/launcher";
import { INotebookTracker, type NotebookPanel } from "@jupyterlab/notebook";
import { INSERT_CODE, WRITTEN } from "../events";
import { exploreInCell, insertCell } from "./cells";
import { chooseFrame } from "./choose";
import { openDemo } from "./demo";
import { icon } from "./icon";
import { FramesPanel } from "./panel";
import { ExplorerTab } from "./tab";

const OPEN = "whyfill:open";
const EXPLORE = "whyfill:explore";
const SHOW_PANEL = "whyfill:show-panel";
const DEMO = "whyfill:demo";

function activate(
  app: JupyterFrontEnd,
  notebooks: INotebookTracker,
  lab: ILabShell | null,
  restorer: ILayoutRestorer | null,
  palette: ICommandPalette | null,
  launcher: ILauncher | null,
): void {
  const { commands, shell } = app;
  const tabs = new WidgetTracker<ExplorerTab>({ namespace: "whyfill" });

  const open = (notebook: NotebookPanel, name: string) => {
    if (lab) void commands.execute(OPEN, { path: notebook.context.path, name });
    else exploreInCell(notebook, name);
  };
  const panel = new FramesPanel(notebooks, open);
  shell.add(panel, "left", { rank: 450 });
  lab?.currentChanged.connect((_, { newValue }) => {
    if (newValue instanceof ExplorerTab && newValue.notebook) panel.follow(newValue.notebook);
    else if (newValue && notebooks.has(newValue)) panel.follow(newValue as NotebookPanel);
  });

  commands.addCommand(OPEN, {
    label: "Open the Explorer of a Variable",
    execute: async (args) => {
      const { path, name } = args as { path: string; name: string };
      const existing = tabs.find((tab) => tab.path === path && tab.name === name);
      const tab = existing ?? new ExplorerTab(path, name);
      if (!existing) {
        shell.add(tab, "main");
        await tabs.add(tab);
        // While the page is being restored, the notebook may come after its explorer.
        void app.restored.then(() => {
          const notebook = notebooks.find(({ context }) => context.path === path);
          return notebook ? tab.connect(notebook) : tab.dispose();
        });
      }
      shell.activateById(tab.id);
    },
  });
  commands.addCommand(EXPLORE, {
    label: "Explore a DataFrame's Gaps…",
    isEnabled: () => panel.notebook !== null,
    execute: async () => {
      const { notebook } = panel;
      const name = await chooseFrame(notebook);
      if (notebook && name) open(notebook, name);
    },
  });
  commands.addCommand(SHOW_PANEL, {
    label: "Show DataFrames and Their Gaps",
    execute: () => shell.activateById(panel.id),
  });
  commands.addCommand(DEMO, {
    label: (args) => (args.isPalette ? "Open the whyfill Demo" : "whyfill demo"),
    caption: "Fill the gaps of the Palmer penguins, and see why",
    icon: (args) => (args.isPalette ? undefined : icon),
    execute: (args) => openDemo(app, (args.cwd as string | undefined) ?? ""),
  });

  for (const command of lab ? [EXPLORE, SHOW_PANEL, DEMO] : [EXPLORE, SHOW_PANEL]) {
    palette?.addItem({ command, category: "whyfill", args: { isPalette: true } });
  }
  launcher?.add({ command: DEMO, category: "Other", rank: 10 });
  restorer?.add(panel, panel.id);
  void restorer?.restore(tabs, {
    command: OPEN,
    args: ({ path, name }) => ({ path, name }),
    name: ({ id }) => id,
  });

  document.addEventListener(WRITTEN, () => panel.watcher.invalidate());
  document.addEventListener(INSERT_CODE, (event) => {
    const holds = ({ node }: { node: HTMLElement }) => node.contains(event.target as Node);
    const notebook = notebooks.find(holds) ?? tabs.find(holds)?.notebook;
    if (!notebook) return;
    event.preventDefault();
    shell.activateById(notebook.id);
    insertCell(notebook, (event as CustomEvent<string>).detail, event.target as Node);
  });
}

const plugin: JupyterFrontEndPlugin<void> = {
  id: "whyfill:plugin",
  description: "Lists a notebook's DataFrames, and opens an explorer for their gaps.",
  autoStart: true,
  requires: [INotebookTracker],
  optional: [ILabShell, ILayoutRestorer, ICommandPalette, ILauncher],
  activate,
};

export default plugin;

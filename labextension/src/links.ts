/** A click on a line number in a view selects that line, in the cell or in the file that the magic read. */

import { JupyterFrontEnd } from '@jupyterlab/application';
import { Notification } from '@jupyterlab/apputils';
import { CodeCell } from '@jupyterlab/cells';
import { CodeMirrorEditor } from '@jupyterlab/codemirror';
import { PathExt } from '@jupyterlab/coreutils';
import { IEditorTracker } from '@jupyterlab/fileeditor';
import { INotebookTracker } from '@jupyterlab/notebook';

import { lineNow } from './edits';

/** The text that a view's line numbers count in, as mlirnb/frontends/notebook/inputs.py puts it in the output's metadata. */
type Target = {
  crc32: number;
  /** The file, seen from the notebook's folder. Without it the text is the cell's. */
  path?: string;
  /** If the text was compiled: the name of its file in the views. */
  source?: string;
};

/** `path` is seen from the server's root. */
interface FileLink {
  path: string;
  crc32: number;
  line: number;
}

/** Notebook 7 opens a file in a new browser tab, so the link waits in the storage that tabs share. */
const PENDING_LINK = 'mlirnb:link';
const WIDGET_FORMAT = 'application/vnd.jupyter.widget-view+json';

function tell(message: string): void {
  Notification.info(message, { autoClose: 6000 });
}

/** A live view has the target of its static copy, which is the output before it. */
function targetOf(cell: CodeCell, inside: Element): Target | undefined {
  const { outputs } = cell.model;
  const at = cell.outputArea.widgets.findIndex(output => output.node.contains(inside));
  const isLive = at > 0 && WIDGET_FORMAT in outputs.get(at).data;
  return outputs.get(isLive ? at - 1 : at)?.metadata.mlirnb as Target | undefined;
}

/** Why a line number does not count in the target's text. That of a source line has `k.c:7` as its title. */
function whyNoLink(number: Element, line: number, target: Target): string | undefined {
  const place = number.getAttribute('title');
  if (!place) {
    return target.source ? `Line ${line} is a line of the IR that the compiler made, which is in no editor.` : undefined;
  }
  return place === `${target.source}:${line}` ? undefined : `${place} is not in the cell or file that the magic read.`;
}

function select(editor: CodeMirrorEditor, crc32: number, number: number): void {
  const line = lineNow(editor.state, crc32, number);
  if (line) {
    editor.focus();
    editor.editor.dispatch({ selection: { anchor: line.from, head: line.to } });
    editor.revealSelection(editor.getSelection());
  } else {
    tell(`Line ${number} cannot be found: the text has changed since the cell ran. Run it again.`);
  }
}

/** Resolves once the element takes up room. Notebook 7 reveals an editor before that, when it cannot take the focus. */
function displayed(element: HTMLElement): Promise<void> {
  return new Promise(resolve => {
    const observer = new ResizeObserver(() => {
      if (element.offsetHeight > 0) {
        observer.disconnect();
        resolve();
      }
    });
    observer.observe(element);
  });
}

export class LineLinks {
  constructor(
    private app: JupyterFrontEnd,
    private notebooks: INotebookTracker,
    private editors: IEditorTracker
  ) {}

  start(): void {
    document.addEventListener('click', event => this.follow(event), { capture: true });
    this.editors.widgetAdded.connect(() => void this.selectInFile());
  }

  private follow({ target: clicked }: MouseEvent): void {
    const number = clicked instanceof Element ? clicked.closest('.mlirnb abbr') : null;
    const panel = this.notebooks.find(each => each.node.contains(number));
    const cell = panel?.content.widgets.find(each => each.node.contains(number));
    const line = Number(number?.textContent);
    if (!number || !panel || !(cell instanceof CodeCell) || !line) {
      return;
    }
    const target = targetOf(cell, number);
    if (!target) {
      return;
    }
    const refusal = whyNoLink(number, line, target);
    if (refusal) {
      tell(refusal);
    } else if (target.path) {
      const path = PathExt.join(PathExt.dirname(panel.context.path), target.path);
      if (path.startsWith('../')) {
        tell(`${target.path} is outside the folder that Jupyter serves, so it cannot be opened here.`);
      } else {
        void this.openFile({ path, crc32: target.crc32, line });
      }
    } else if (cell.editor instanceof CodeMirrorEditor) {
      select(cell.editor, target.crc32, line);
    }
  }

  private async openFile(link: FileLink): Promise<void> {
    localStorage.setItem(PENDING_LINK, JSON.stringify(link));
    try {
      await this.app.commands.execute('docmanager:open', { path: link.path, factory: 'Editor' });
    } catch {
      localStorage.removeItem(PENDING_LINK);
      tell(`Jupyter cannot open ${link.path}.`);
    }
    await this.selectInFile();
  }

  /** Finishes the pending link, if this browser tab shows its file. */
  private async selectInFile(): Promise<void> {
    const link: FileLink | null = JSON.parse(localStorage.getItem(PENDING_LINK) ?? 'null');
    const widget = this.editors.find(each => each.context.path === link?.path);
    const editor = widget?.content.editor;
    if (!link || !widget || !(editor instanceof CodeMirrorEditor)) {
      return;
    }
    await widget.revealed;
    await displayed(editor.editor.contentDOM);
    if (localStorage.getItem(PENDING_LINK) !== null) {
      localStorage.removeItem(PENDING_LINK);
      select(editor, link.crc32, link.line);
    }
  }
}

/** Joins the languages, the error underline and the line links to JupyterLab. */

import { JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import { Cell } from '@jupyterlab/cells';
import {
  CodeMirrorEditor,
  EditorExtensionRegistry,
  IEditorExtensionRegistry,
  IEditorLanguageRegistry
} from '@jupyterlab/codemirror';
import { INotebookTracker, NotebookActions } from '@jupyterlab/notebook';

import { LANGUAGES, magicOf } from './languages';
import { languageSwitch } from './switching';
import { underline, underlines } from './underline';

function irEditor(cell: Cell | undefined): CodeMirrorEditor | undefined {
  return cell?.editor instanceof CodeMirrorEditor && magicOf(cell.model.sharedModel.getSource()) ? cell.editor : undefined;
}

function goToLine(notebooks: INotebookTracker, event: MouseEvent): void {
  const number = event.target instanceof Element ? event.target.closest('.mlirnb abbr') : null;
  const notebook = notebooks.currentWidget?.content;
  const editor = number && irEditor(notebook?.widgets.find(cell => cell.node.contains(number)));
  const line = Number(number?.textContent) - 1;
  if (editor && notebook && line > 0 && line < editor.lineCount) {
    notebook.mode = 'edit';
    editor.focus();
    editor.setSelection({ start: { line, column: 0 }, end: { line, column: editor.getLine(line)?.length ?? 0 } });
    editor.revealPosition({ line, column: 0 });
  }
}

const plugin: JupyterFrontEndPlugin<void> = {
  id: 'mlirnb:editors',
  autoStart: true,
  requires: [IEditorLanguageRegistry, IEditorExtensionRegistry, INotebookTracker],
  activate(
    app: JupyterFrontEnd,
    languages: IEditorLanguageRegistry,
    extensions: IEditorExtensionRegistry,
    notebooks: INotebookTracker
  ) {
    for (const [name, spec] of Object.entries(LANGUAGES)) {
      languages.addLanguage({ name, ...spec });
      app.docRegistry.addFileType({
        name,
        displayName: spec.displayName,
        mimeTypes: [spec.mime],
        extensions: spec.extensions.map(extension => `.${extension}`)
      });
    }
    extensions.addExtension({
      name: 'mlirnb:cells',
      factory: ({ model }) =>
        EditorExtensionRegistry.createImmutableExtension([languageSwitch(model.sharedModel.getSource()), underlines])
    });
    NotebookActions.executed.connect((_, { cell, error }) => {
      const editor = irEditor(cell);
      if (editor) {
        underline(editor.editor, error?.errorValue ?? '');
      }
    });
    document.addEventListener('click', event => goToLine(notebooks, event));
  }
};

export default plugin;

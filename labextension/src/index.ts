/** Joins the languages, the error underline and the line links to JupyterLab. */

import { JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import {
  CodeMirrorEditor,
  EditorExtensionRegistry,
  IEditorExtensionRegistry,
  IEditorLanguageRegistry
} from '@jupyterlab/codemirror';
import { IEditorTracker } from '@jupyterlab/fileeditor';
import { INotebookTracker, NotebookActions } from '@jupyterlab/notebook';

import { edits } from './edits';
import { LANGUAGES } from './languages';
import { LineLinks } from './links';
import { languageSwitch } from './switching';
import { underline, underlines } from './underline';

const plugin: JupyterFrontEndPlugin<void> = {
  id: 'mlirnb:editors',
  autoStart: true,
  requires: [IEditorLanguageRegistry, IEditorExtensionRegistry, INotebookTracker, IEditorTracker],
  activate(
    app: JupyterFrontEnd,
    languages: IEditorLanguageRegistry,
    extensions: IEditorExtensionRegistry,
    notebooks: INotebookTracker,
    editors: IEditorTracker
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
        EditorExtensionRegistry.createImmutableExtension([languageSwitch(model.sharedModel.getSource()), underlines, edits])
    });
    NotebookActions.executed.connect((_, { cell, error }) => {
      if (cell.editor instanceof CodeMirrorEditor) {
        underline(cell.editor.editor, error?.errorValue ?? '');
      }
    });
    new LineLinks(app, notebooks, editors).start();
  }
};

export default plugin;

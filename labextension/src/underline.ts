/** Underlines the place of a failed cell's error, until the cell is edited or run again. */

import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, DecorationSet, EditorView } from '@codemirror/view';

const mark = StateEffect.define<DecorationSet>();

export const underlines = [
  StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, change) =>
      change.effects.find(effect => effect.is(mark))?.value ?? (change.docChanged ? Decoration.none : marks),
    provide: field => EditorView.decorations.from(field)
  }),
  EditorView.baseTheme({
    '.mlirnb-error': { textDecoration: 'underline wavy var(--jp-error-color1)', textUnderlineOffset: '3px' }
  })
];

/** `message` is the text of an `mlirnb.Error`, which starts with `line:column:` if it has a place in the cell. */
export function underline(view: EditorView, message: string): void {
  const place = /^(\d+):(\d+): (.*)/.exec(message);
  let marks = Decoration.none;
  if (place && +place[1] <= view.state.doc.lines) {
    const line = view.state.doc.line(+place[1]);
    const start = Math.max(0, Math.min(+place[2] - 1, line.length - 1));
    const length = /^(?:[%@^!#]?[\w$.-]+|.?)/.exec(line.text.slice(start))![0].length;
    const look = Decoration.mark({ class: 'mlirnb-error', attributes: { title: place[3] } });
    marks = Decoration.set(length ? look.range(line.from + start, line.from + start + length) : []);
  }
  view.dispatch({ effects: mark.of(marks) });
}

/** Underlines the places of a failed cell's errors, until the cell is edited or run again. */

import { Range, StateEffect, StateField, Text } from '@codemirror/state';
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

/** How an `mlirnb.Error` gives a place: `line:column: cause`, then part of that line, then `^~~` under the fault. */
const PLACE = /^(\d+):(\d+): (.*)\n +\d+ \| (.*)\n +\| ( *)(\^~*)/gm;
const TOKEN = /^(?:[%@^!#]?[\w$.-]*[\w$]|.?)/u;

function withPlainSpaces(text: string): string {
  return text.replace(/\s/g, ' ');
}

/** Nothing, unless the cell has the quoted text at that place: the error may be in a variable, or the cell edited. */
function markAt(doc: Text, [, number, column, cause, quote, indent, marker]: string[]): Range<Decoration>[] {
  if (+number < 1 || +number > doc.lines) {
    return [];
  }
  const line = doc.line(+number);
  const characters = Array.from(line.text); // Python counts these, and CodeMirror UTF-16 units
  const quoted = characters.slice(+column - 1 - indent.length).join('');
  if (!quote.trim() || !withPlainSpaces(quoted).startsWith(withPlainSpaces(quote))) {
    return [];
  }
  const start = Math.min(+column, characters.length) - 1;
  const rest = characters.slice(start);
  const fault = marker.length > 1 ? rest.slice(0, marker.length).join('') : TOKEN.exec(rest.join(''))![0];
  const from = line.from + characters.slice(0, start).join('').length;
  return [Decoration.mark({ class: 'mlirnb-error', attributes: { title: cause } }).range(from, from + fault.length)];
}

export function underline(view: EditorView, message: string): void {
  const marks = Array.from(message.matchAll(PLACE)).flatMap(place => markAt(view.state.doc, place));
  view.dispatch({ effects: mark.of(Decoration.set(marks, true)) });
}

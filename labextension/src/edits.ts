/** Remembers an editor's recent edits, to find where a line of an earlier text stands now. */

import { ChangeDesc, EditorState, Line, StateField, Text } from '@codemirror/state';
import { str as crc32 } from 'crc-32';

const MAX_EDITS = 2000;

interface Edit {
  before: Text;
  changes: ChangeDesc;
}

/** Oldest first. The texts share all that an edit leaves alone, so they cost little. */
export const edits = StateField.define<Edit[]>({
  create: () => [],
  update: (earlier, { docChanged, startState, changes }) =>
    docChanged ? [...earlier.slice(-MAX_EDITS), { before: startState.doc, changes: changes.desc }] : earlier
});

/** The line that had this number when the text had this checksum; nothing if it is gone, or that text is not known. */
export function lineNow(state: EditorState, checksum: number, number: number): Line | undefined {
  const history = state.field(edits);
  const texts = [...history.map(edit => edit.before), state.doc];
  let at = history.length;
  while (at >= 0 && crc32(texts[at].toString()) >>> 0 !== checksum) {
    at--;
  }
  if (at < 0 || number > texts[at].lines) {
    return undefined;
  }
  const line = texts[at].line(number);
  let from = line.to - line.text.trimStart().length;
  let to = line.to;
  for (const { changes } of history.slice(at)) {
    from = changes.mapPos(from, 1);
    to = changes.mapPos(to, -1);
    if (from >= to) {
      return undefined;
    }
  }
  return state.doc.lineAt(from);
}

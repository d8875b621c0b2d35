/** Gives a cell the language that its magic names, as that is typed. */

import { Compartment, EditorState, Extension, Prec, Text } from '@codemirror/state';

import { LanguageName, LANGUAGES } from './languages';

/** A cell's `%%mlir` or `%%llvm`, and where its line ends. IPython allows blank lines above it. */
function magicOf(doc: Text): { name: LanguageName; end: number } | undefined {
  for (let number = 1; number <= doc.lines; number++) {
    const line = doc.line(number);
    if (line.text.trim()) {
      const found = /^\s*%%(mlir|llvm)(?:\s|$)/.exec(line.text);
      return found ? { name: found[1] as LanguageName, end: line.to } : undefined;
    }
  }
  return undefined;
}

/** Without its magic a cell is Python, so a comment that takes in the magic must be Python's. */
const pythonComments = EditorState.languageData.of((state, position) => {
  const magic = magicOf(state.doc);
  return magic && position <= magic.end ? [{ commentTokens: { line: '#' } }] : [];
});

export function languageSwitch(initialText: string): Extension {
  const compartment = new Compartment();
  const none: Extension = [];
  const wanted = (doc: Text): Extension => {
    const magic = magicOf(doc);
    return magic ? LANGUAGES[magic.name].support : none;
  };
  return [
    // It must come before the kernel's language, which stays configured.
    Prec.highest([pythonComments, compartment.of(wanted(Text.of(initialText.split('\n'))))]),
    EditorState.transactionExtender.of(change => {
      const language = wanted(change.newDoc);
      return language === compartment.get(change.startState) ? null : { effects: compartment.reconfigure(language) };
    })
  ];
}

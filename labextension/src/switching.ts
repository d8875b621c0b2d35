/** Gives a cell the language that its magic or its compiler names, as that is typed. */

import { Compartment, EditorState, Extension, Line, Prec, Text } from '@codemirror/state';

import { LanguageName, LANGUAGES } from './languages';
import { sourceLanguageOf } from './sources';

/** A cell's `%%mlir` or `%%llvm`, and its line. IPython allows blank lines above it. */
function magicOf(doc: Text): { name: LanguageName; line: Line } | undefined {
  for (let number = 1; number <= doc.lines; number++) {
    const line = doc.line(number);
    if (line.text.trim()) {
      const found = /^\s*%%(mlir|llvm)(?:\s|$)/.exec(line.text);
      return found ? { name: found[1] as LanguageName, line } : undefined;
    }
  }
  return undefined;
}

/** Without its magic a cell is Python, so a comment that takes in the magic must be Python's. */
const pythonComments = EditorState.languageData.of((state, position) => {
  const magic = magicOf(state.doc);
  return magic && position <= magic.line.to ? [{ commentTokens: { line: '#' } }] : [];
});

export function languageSwitch(initialText: string): Extension {
  const compartment = new Compartment();
  const none: Extension = [];
  const wanted = (doc: Text): Extension => {
    const magic = magicOf(doc);
    if (!magic) {
      return none;
    }
    return sourceLanguageOf(magic.line.text) ?? LANGUAGES[magic.name].support;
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

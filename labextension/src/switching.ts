/** Gives a cell the language that its first line names, as that line is typed. */

import { Compartment, EditorState, Extension, Prec } from '@codemirror/state';

import { LANGUAGES, magicOf } from './languages';

export function languageSwitch(initialText: string): Extension {
  const compartment = new Compartment();
  const none: Extension = [];
  const wanted = (text: string): Extension => {
    const name = magicOf(text);
    return name ? LANGUAGES[name].support : none;
  };
  return [
    // It must come before the kernel's language, which stays configured.
    Prec.highest(compartment.of(wanted(initialText))),
    EditorState.transactionExtender.of(change => {
      const language = wanted(change.newDoc.line(1).text);
      return language === compartment.get(change.startState) ? null : { effects: compartment.reconfigure(language) };
    })
  ];
}

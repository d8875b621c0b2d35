/** The languages that `--compile` takes, with CodeMirror's own highlighters for them. */

import { LanguageSupport, StreamLanguage, StreamParser } from '@codemirror/language';
import { c, cpp } from '@codemirror/legacy-modes/mode/clike';
import { fortran } from '@codemirror/legacy-modes/mode/fortran';
import { rust } from '@codemirror/legacy-modes/mode/rust';

/** The highlighter never sees the magic's line, where a quote or a `/*` would open something. */
function belowMagic(name: string, parser: StreamParser<unknown>, comment: string): LanguageSupport {
  return new LanguageSupport(
    StreamLanguage.define({
      ...parser,
      name,
      languageData: { ...parser.languageData, commentTokens: { line: comment } },
      token: (stream, state) =>
        stream.sol() && stream.match(/^\s*%%(?:mlir|llvm)\b.*/) ? 'meta' : parser.token(stream, state)
    })
  );
}

const C = belowMagic('c', c, '//');
const CPP = belowMagic('cpp', cpp, '//');
const RUST = belowMagic('rust', rust, '//');
const FORTRAN = belowMagic('fortran', fortran, '!');

/** A word of the line, as mlirnb/frontends/notebook/magic_line.py splits it. A quote may still be open. */
const WORD = /(?:'[^']*'?|"[^"]*"?|\S)+/g;

/** The value of the line's last `--compile`, without its quotes. */
function commandOf(magicLine: string): string | undefined {
  let command: string | undefined;
  let previous = '';
  for (const word of magicLine.match(WORD) ?? []) {
    if (/^(?:#|;|\/\/$)/.test(word)) {
      break;
    } else if (previous === '--compile') {
      command = word;
    } else if (word.startsWith('--compile=')) {
      command = word.slice('--compile='.length);
    }
    previous = word;
  }
  return command?.replace(/['"]/g, '');
}

/** The language of the compiler that a magic's line names. C++ stands in where a variable holds the command. */
export function sourceLanguageOf(magicLine: string): LanguageSupport | undefined {
  const command = commandOf(magicLine);
  if (command === undefined) {
    return undefined;
  }
  const [program] = command.trim().split(/\s/);
  const name = program.slice(program.lastIndexOf('/') + 1);
  if (/^\s*%%mlir/.test(magicLine)) {
    return FORTRAN;
  }
  if (name.includes('rustc')) {
    return RUST;
  }
  const isC = /clang(?!\+\+)/.test(name) && !/\s(?:-x\s*(?:c\+\+|hip|cuda)|--offload-arch)/.test(command);
  return isC ? C : CPP;
}

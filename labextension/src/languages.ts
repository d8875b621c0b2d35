/** Token-level highlighting for MLIR and LLVM IR. It knows no dialect, so it serves all. */

import { LanguageSupport, StreamLanguage } from '@codemirror/language';

type Rule = [pattern: RegExp, style: string | null];

const SHARED: Rule[] = [
  [/^%%(?:mlir|llvm)\b.*/, 'meta'],
  [/^%(?:[\w$.-]+|"[^"]*")(?:#\d+)?/, 'variableName.special'],
  [/^@(?:[\w$.-]+|"[^"]*")/, 'variableName.definition'],
  [/^c?"(?:[^"\\]|\\.)*"?/, 'string'],
  [/^-?(?:0x[\da-fA-F]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)/, 'number'],
  [/^(?:true|false|null|undef|poison|zeroinitializer)\b/, 'atom']
];

const MLIR: Rule[] = [
  [/^\/\/.*/, 'comment'],
  ...SHARED,
  [/^\^[\w$.-]+/, 'propertyName'],
  [/^x(?=[\d?]|[a-z]+\d)/, null],
  [/^(?:![\w$.]+|(?:[su]?i\d+|b?f\d+\w*|index|none|memref|tensor|vector|tuple|complex)(?![\w.]))/, 'variableName.standard'],
  [/^#[\w$.]+/, 'meta'],
  [/^(?:[a-z_]\w*\.[\w.$]+|(?:module|return|call|to|step|iter_args|else|do|ins|outs|private)\b)/, 'keyword']
];

const LLVM: Rule[] = [
  [/^;.*/, 'comment'],
  [/^[\w$.-]+:/, 'propertyName'],
  ...SHARED,
  [/^(?:i\d+|ptr|void|half|bfloat|float|double|label|metadata|token)\b/, 'variableName.standard'],
  [/^[!#][\w.]*/, 'meta'],
  [/^[a-z_]\w*/, 'keyword']
];

function language(name: string, rules: Rule[], comment: string): LanguageSupport {
  return new LanguageSupport(
    StreamLanguage.define({
      name,
      languageData: { commentTokens: { line: comment }, closeBrackets: { brackets: ['(', '[', '{', '"'] } },
      token(stream) {
        const rule = rules.find(([pattern]) => stream.match(pattern));
        if (!rule && !stream.match(/^[\w$]+/)) {
          stream.next();
        }
        return rule?.[1] ?? null;
      }
    })
  );
}

export const LANGUAGES = {
  mlir: { support: language('mlir', MLIR, '//'), displayName: 'MLIR', mime: 'text/x-mlir', extensions: ['mlir', 'fir'] },
  llvm: { support: language('llvm', LLVM, ';'), displayName: 'LLVM IR', mime: 'text/x-llvm', extensions: ['ll'] }
};

export type LanguageName = keyof typeof LANGUAGES;

// Text in CodeMirror. The colours are a guess from the look of a word; only the server parses.
import { defaultKeymap } from '@codemirror/commands';
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { Annotation, EditorState } from '@codemirror/state';
import type { Extension, Text } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useRef } from 'react';
import type { ReactNode } from 'react';
import type { Fault } from '../model';

const LOOKS = {
  cep: {
    comment: /^#.*/,
    keyword:
      /^(event|parameter|pattern|template|use|from|over|match|join|pair|with|where|group|having|keep|raise|clear|emit|action|scenario|state|every|send|policy|when|monitor|experiment|run|example|given|expect|network|zone|then|within|and|or|not|no)$/,
  },
  epl: {
    comment: /^\/\/.*/,
    keyword:
      /^(create|schema|constant|variable|insert|into|select|from|where|group|by|having|pattern|every|as|and|or|not|join|on)$/,
  },
  net: {
    comment: /^\(\*.*?(\*\)|$)/,
    keyword:
      /^(colset|var|val|fun|page|place|transition|guard|delay|priority|code|monitor|if|then|else|let|in|end)$/,
  },
};

export type Language = keyof typeof LOOKS;

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: '#6b7785' },
  { tag: tags.keyword, color: '#005a8d', fontWeight: '600' },
  { tag: tags.string, color: '#00704f' },
  { tag: tags.number, color: '#a34700' },
]);

function colouring(language: Language): Extension {
  const { comment, keyword } = LOOKS[language];
  return StreamLanguage.define({
    startState: () => ({ inComment: false }),
    token(stream, state) {
      if (state.inComment ? stream.match(/^.*?(\*\)|$)/) : stream.match(comment)) {
        state.inComment = language === 'net' && !stream.current().endsWith('*)');
        return 'comment';
      }
      if (stream.match(/^"([^"\\]|\\.)*"?/)) return 'string';
      if (stream.match(/^\d[\d.]*/)) return 'number';
      if (stream.match(/^[\w.]+/)) return keyword.test(stream.current()) ? 'keyword' : null;
      stream.next();
      return null;
    },
  });
}

function rangeOf(text: Text, fault: Fault): { from: number; to: number } {
  const line = text.line(Math.min(fault.line || 1, text.lines));
  const before = [...line.text].slice(0, (fault.column || 1) - 1).join('').length;
  const word = /^(\w+|.?)/u.exec(line.text.slice(before))?.[0] ?? '';
  return { from: line.from + before, to: line.from + before + word.length };
}

const fromOutside = Annotation.define<boolean>();

/** Only what differs is replaced, so that the cursor and the scroll stay. */
function follow(view: EditorView, wanted: string): void {
  const [old, text] = [view.state.doc.toString(), wanted.replace(/\r\n?/g, '\n')];
  if (old === text) return;
  const most = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
    annotations: fromOutside.of(true),
    effects: EditorView.scrollIntoView(head),
  });
}

interface Props {
  label: string;
  language: Language;
  text: string;
  faults?: Fault[];
  /** The cursor goes there. */
  sought?: Fault;
  /** Without it the text cannot be edited. */
  onChange?: (text: string) => void;
}

export function Code(props: Props): ReactNode {
  const { label, language, text, faults, sought } = props;
  const frame = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  useEffect(() => {
    latest.current = props;
  });

  useEffect(() => {
    const view = new EditorView({
      parent: frame.current ?? undefined,
      doc: latest.current.text,
      extensions: [
        lineNumbers(),
        EditorView.lineWrapping,
        keymap.of(defaultKeymap),
        colouring(language),
        syntaxHighlighting(COLOURS),
        EditorView.contentAttributes.of({ 'aria-label': label }),
        EditorState.changeFilter.of((change) =>
          Boolean(latest.current.onChange ?? change.annotation(fromOutside)),
        ),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(fromOutside)))
            latest.current.onChange?.(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [label, language]);

  useEffect(() => {
    if (editor.current) follow(editor.current, text);
  }, [text]);

  useEffect(() => {
    const view = editor.current;
    if (!view || !faults) return;
    const marks = faults
      .filter(({ line }) => line)
      .map((fault) => ({
        ...rangeOf(view.state.doc, fault),
        severity: fault.severity,
        message: fault.hint ? `${fault.message}\n${fault.hint}` : fault.message,
      }));
    view.dispatch(setDiagnostics(view.state, marks));
  }, [faults]);

  useEffect(() => {
    const view = editor.current;
    if (!view || !sought) return;
    view.dispatch({
      selection: { anchor: rangeOf(view.state.doc, sought).from },
      scrollIntoView: true,
    });
    view.focus();
  }, [sought]);

  return <div className="source" ref={frame} />;
}

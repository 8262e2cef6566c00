import { useRef } from 'react';
import type { ReactNode } from 'react';
import { isModel } from './document/disk';
import type { Document } from './document/document';
import { inputOf, inputText, settingsOf } from './document/setup';
import { attempt } from './notices';
import { download } from './transfer';
import { leftOutText, stemOf } from './wording';

type Format = [extension: string, label: string];

const OF_MODELS: Format[] = [
  ['.epl', 'Patterns for Esper'],
  ['.tesla', 'Rules for T-Rex'],
  ['.cep', 'The model, tidied'],
];

const OF_NETS: Format[] = [
  ['.cpn', 'Net for CPN Tools'],
  ['.pcpn', 'Net as text'],
  ['.svg', 'Drawing of the net'],
  ['.png', 'Picture of the net'],
  ['.pdf', 'Pages of the net'],
  ['.dot', 'Graph for Graphviz'],
];

/** A model's net holds the events and the parameters of Feed. */
export function ExportMenu({ document }: { document: Document }): ReactNode {
  const menu = useRef<HTMLDivElement>(null);
  const { feed, outline, revision } = document.state;
  const input = isModel(document.file) ? inputOf(feed, outline) : null;
  const held = input ? `A net holds what Feed has: ${inputText(feed, outline, false)}.` : '';
  const save = (format: Format) => {
    const target = stemOf(document.file) + format[0];
    const isNet = OF_NETS.includes(format);
    const hasOtherValues = isNet && settingsOf(feed.settings, outline).length > 0;
    const caveats = [leftOutText(document.state.revision.leftOut), hasOtherValues && held];
    const body = { ...document.subject, ...(isNet && input), target };
    attempt(download('export', body, target, { caveat: caveats.filter(Boolean).join(' ') }));
  };
  const button = (format: Format) => (
    <button
      key={format[0]}
      className="plain"
      onClick={() => {
        menu.current?.hidePopover();
        void document.whenComplete(() => save(format));
      }}
    >
      {format[1]} <code>{format[0]}</code>
    </button>
  );
  const leftOut = leftOutText(revision.leftOut);
  return (
    <>
      <button popoverTarget="exports">Export…</button>
      <div id="exports" className="menu" popover="auto" ref={menu}>
        {leftOut && <p className="fault warning">{leftOut}</p>}
        {isModel(document.file) && OF_MODELS.map(button)}
        {OF_NETS.map(button)}
        {held && <p className="faint">{held}</p>}
      </div>
    </>
  );
}

// The cards and their links, on React Flow. The document holds all state but the viewport.
import {
  Background,
  Controls,
  Handle,
  MarkerType,
  Position,
  ReactFlow,
  useReactFlow,
  useStoreApi,
} from '@xyflow/react';
import type { Edge, EdgeChange, Node, NodeChange, NodeProps, OnConnectEnd } from '@xyflow/react';
import { useMemo } from 'react';
import type { Dispatch, DragEvent, ReactNode, SetStateAction } from 'react';
import type { Document } from '../document/document';
import type { Card, Kind, Verdict } from '../model';
import { notify } from '../notices';
import { LinkView } from './LinkView';
import { DRAGGED_KIND } from './Palette';
import { CARD, changeCard, linkId, ownName } from './cards';
import type { Point } from './cards';

type CardNode = Node<{ card: Card; kind?: Kind; verdict?: Verdict }>;

function CardView({ data: { card, kind, verdict } }: NodeProps<CardNode>): ReactNode {
  const fault = verdict?.faults.find(({ severity }) => severity === 'error') ?? verdict?.faults[0];
  const name = ownName(card);
  return (
    <div
      className={`card ${fault?.severity ?? ''} ${verdict?.written === false ? 'unfinished' : ''}`}
      data-shelf={kind?.shelf}
      title={fault?.message ?? verdict?.caption}
    >
      {kind?.takes && <Handle type="target" position={Position.Top} />}
      <h3>
        <span>{name ?? kind?.title}</span> {name && <small>{kind?.title}</small>}
      </h3>
      <p>{fault?.severity === 'error' ? fault.message : verdict?.caption || fault?.message}</p>
      {fault && <span className="badge">!</span>}
      {kind?.gives && <Handle type="source" position={Position.Bottom} />}
    </div>
  );
}

const NODE_TYPES = { card: CardView };
const EDGE_TYPES = { default: LinkView };
const SIZE = { width: CARD.width, height: CARD.height };

interface Props {
  document: Document;
  kinds: Kind[];
  selection: Set<string>;
  onSelect: Dispatch<SetStateAction<Set<string>>>;
  onDrop: (kind: Kind, at: Point) => void;
}

export function Canvas({ document, kinds, selection, onSelect, onDrop }: Props): ReactNode {
  const flow = useReactFlow();
  const store = useStoreApi();
  const { cards } = document.state.work;
  const { verdicts } = document.state.revision;

  const nodes = useMemo(
    () =>
      cards.map((card): CardNode => {
        const kind = kinds.find(({ name }) => name === card.kind);
        return {
          id: card.id,
          type: 'card',
          position: { x: card.x, y: card.y },
          data: { card, kind, verdict: verdicts?.[card.id] },
          selected: selection.has(card.id),
          ariaLabel: `${kind?.title} ${ownName(card) ?? ''}`.trim(),
          ...SIZE,
          measured: SIZE,
        };
      }),
    [cards, kinds, verdicts, selection],
  );
  const edges = useMemo(
    () =>
      cards.flatMap(({ id, kind, inputs }) =>
        inputs.map((from, index): Edge => ({
          id: linkId(from, id),
          source: from,
          target: id,
          selected: selection.has(linkId(from, id)),
          label: inputs.length > 1 ? index + 1 : undefined,
          className: kinds.find(({ name }) => name === kind)?.shelf === 'Study' ? 'aside' : '',
          markerEnd: { type: MarkerType.ArrowClosed, color: '#8793a1' },
        })),
      ),
    [cards, kinds, selection],
  );

  const apply = (changes: (NodeChange | EdgeChange)[]) => {
    let moved = document.state.work.cards;
    for (const change of changes) {
      if (change.type === 'select') {
        onSelect(
          (ids) =>
            new Set(
              change.selected ? [...ids, change.id] : [...ids].filter((id) => id !== change.id),
            ),
        );
      } else if (change.type === 'position' && change.position) {
        moved = changeCard(moved, change.id, {
          x: Math.round(change.position.x),
          y: Math.round(change.position.y),
        });
      }
    }
    if (moved !== document.state.work.cards)
      document.moveCards(moved, `move ${[...selection].join()}`);
  };

  /** A link may end anywhere on a card, also on one that takes none: the user then hears why. */
  const connect: OnConnectEnd = (event, { fromNode, fromHandle, toNode }) => {
    const { clientX = 0, clientY = 0 } =
      ('changedTouches' in event ? event.changedTouches[0] : event) ?? {};
    const below = window.document
      .elementFromPoint(clientX, clientY)
      ?.closest<HTMLElement>('.react-flow__node');
    const other = below?.dataset.id ?? toNode?.id;
    if (!fromNode || !other || other === fromNode.id) return;
    const [from, to] = fromHandle?.type === 'source' ? [fromNode.id, other] : [other, fromNode.id];
    void document.link(from, to).then(notify);
  };

  /** From the top left, and never too small to read. What is no pattern may be off the edge. */
  const showPatterns = () => {
    const [MARGIN, LEAST_ZOOM] = [48, 0.65];
    const patterns = nodes.filter(({ data }) => data.kind?.gives);
    if (patterns.length === 0) return;
    const { x, y, width, height } = flow.getNodesBounds(patterns);
    const room = store.getState();
    const fitting = Math.min(
      1,
      (room.width - 2 * MARGIN) / width,
      (room.height - 2 * MARGIN) / height,
    );
    const zoom = Math.max(LEAST_ZOOM, fitting);
    void flow.setViewport({ x: MARGIN - x * zoom, y: MARGIN + 8 - y * zoom, zoom });
  };

  const drop = (event: DragEvent) => {
    const kind = kinds.find(({ name }) => name === event.dataTransfer.getData(DRAGGED_KIND));
    const { x, y } = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    if (kind) onDrop(kind, { x: x - CARD.width / 2, y: y - CARD.height / 2 });
  };

  return (
    <ReactFlow
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      onNodesChange={apply}
      onEdgesChange={apply}
      onConnectEnd={connect}
      onDrop={drop}
      deleteKeyCode={null}
      connectOnClick={false}
      onInit={showPatterns}
      minZoom={0.1}
    >
      <Background gap={20} />
      <Controls showInteractive={false} showFitView={false} />
    </ReactFlow>
  );
}
